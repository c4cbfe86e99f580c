"""Claiming a folder for a run: a new one, or one that holds the same run, whole or not."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import count
from pathlib import Path

from pithbench.errors import DifferentRun, InputError
from pithbench.runs.plan import differences
from pithbench.runs.plan.selection import SelectedPages
from pithbench.runs.plan.tasks import assignments
from pithbench.runs.store.manifest import RUN, CorpusRecord, Manifest
from pithbench.runs.store.run import OUTPUTS, Run, open_run
from pithbench.storage.files import fingerprint
from pithbench.storage.folder_format import DamagedManifest, locked
from pithbench.storage.integrity import checksum, content_lines
from pithbench_corpora import cache_dir

_FORMAT_1_SETTINGS = ("repeat", "timeout", "limit", "where", "extras")


def default_folder(manifest: Manifest) -> Path:
    """A folder in the cache: the unfinished one for just this run, or else a new one."""
    # Later settings count only where they are used, so that a run of format 1 is found again.
    settings = {
        name: value
        for name, value in asdict(manifest.settings).items()
        if name in _FORMAT_1_SETTINGS or value not in ("text", {})
    }
    key = fingerprint(
        [
            settings,
            [(corpus.name, corpus.fingerprint) for corpus in manifest.corpora],
            [(each.spec, differences.set_up(each.handshake)) for each in manifest.extractors],
        ]
    )
    stem = f"{manifest.corpora[0].slug}-{key[:6]}"
    folders = (cache_dir() / "runs" / f"{stem}-{number}" for number in count(1))
    return next(folder for folder in folders if _is_open(folder))


def _is_open(folder: Path) -> bool:
    try:
        stored = find(folder)
        if stored and stored.manifest.complete:
            return False
        with locked(folder):
            return True
    except InputError:
        return False


def find(folder: Path) -> Run | None:
    """The run in `folder`. None if that is new, or holds a run whose manifest is lost."""
    try:
        return open_run(folder) if RUN.find(folder) else None
    except DamagedManifest:
        # With outputs, their checks will show whose they are. Before any, there is only the list.
        names = {entry.name for entry in folder.glob("[!.]*")}
        has_list = any(folder.glob("pages/*.jsonl"))
        is_barely_begun = has_list and names - {OUTPUTS} == {RUN.file, "pages"}
        if is_barely_begun or any(folder.glob(f"{OUTPUTS}/*/*.1.jsonl")):
            return None
        raise


@contextmanager
def claim(folder: Path, manifest: Manifest, selections: list[SelectedPages]) -> Iterator[Run]:
    """Hold `folder` for this run alone. Yields the stored run if it is the same one."""
    with locked(folder):
        run = find(folder)
        if run is None:
            run = Run(folder, manifest)
            if not _owns_its_outputs(run, selections):
                raise DifferentRun(
                    f"{folder} has lost its {RUN.file}, and its outputs cannot be shown to come "
                    "from this command; restore that file, or use another --out"
                )
        elif cause := next(_differences(run, manifest, selections), None):
            raise DifferentRun(
                f"{folder} holds a different run: {cause}; use another --out, or delete that folder"
            )
        yield run


def _owns_its_outputs(run: Run, selections: list[SelectedPages]) -> bool:
    """Whether the checks in the logs, if there are any, vouch for a manifest written anew."""
    if not {*run.path.glob(f"{OUTPUTS}/*/*.[0-9]*.jsonl")} <= {*run.log_files()}:
        return False
    for each in assignments(run, selections):
        index = each.selection.index
        stored = content_lines(run.pages_file(each.selection.record))
        if each.log.damaged and (
            each.log.missing == len(index) or checksum(stored) != index.checksum()
        ):
            return False
    return True


def _differences(run: Run, new: Manifest, selections: list[SelectedPages]) -> Iterator[str]:
    old = run.manifest
    for name, before, after in differences.changed_values(_outline(old), _outline(new)):
        yield f"{name} was {before} and is now {after}"
    for was, now in zip(old.extractors, new.extractors, strict=True):
        changed = differences.output_differences(was.handshake, now.handshake, old.first_format)
        for name, before, after in changed:
            yield f"the extractor {was.spec} changed ({name} was {before} and is now {after})"
    for corpus, selection in zip(old.corpora, selections, strict=True):
        if changes := changed_pages(run, corpus, selection):
            yield changes
        elif old.first_format > 1 and not run.damage(run.pages_file(corpus), corpus):
            for cause in differences.language_differences(run.pages(corpus), selection.index):
                yield f"{corpus.name} has {cause}"


def changed_pages(run: Run, corpus: CorpusRecord, selection: SelectedPages) -> str | None:
    """How the pages' ids or HTML differ from those that the run extracted, if they do."""
    if corpus.pages_fingerprint == selection.record.pages_fingerprint:
        return None
    if run.damage(run.pages_file(corpus), corpus):
        return f"the pages of {corpus.name} changed"
    causes = differences.html_differences(run.pages(corpus), selection.index)
    return f"{corpus.name} has {', '.join(causes)}"


def changed_gold(run: Run, selections: Sequence[SelectedPages]) -> list[str]:
    """How the gold differs from what the run has recorded, for each corpus where it does."""
    pairs = zip(run.manifest.corpora, selections, strict=True)
    return [found for pair in pairs if (found := _changed_gold(run, *pair))]


def _changed_gold(run: Run, corpus: CorpusRecord, selection: SelectedPages) -> str | None:
    now, later = selection.record, corpus.later_gold is not None
    is_same = corpus.gold_fingerprint == now.gold_fingerprint
    if is_same and corpus.later_gold in (None, now.later_gold):
        return None
    if run.damage(run.pages_file(corpus), corpus):
        return f"the gold of {corpus.name} changed"
    causes = differences.gold_differences(run.pages(corpus), selection.index, later=later)
    return f"{corpus.name} has {', '.join(causes)}"


def _outline(manifest: Manifest) -> dict[str, object]:
    return {
        "the list of corpora": " ".join(corpus.name for corpus in manifest.corpora),
        "the list of extractors": " ".join(record.spec for record in manifest.extractors),
        **asdict(manifest.settings),
    }
