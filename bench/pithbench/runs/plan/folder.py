"""Claiming a folder for a run: a new one, or one that holds the same run, whole or not."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import count
from pathlib import Path

from pithbench.errors import DifferentRun, InputError
from pithbench.runs.observer import Observer
from pithbench.runs.plan import differences
from pithbench.runs.plan.reuse import OLDER_FORMAT, changed_extractor
from pithbench.runs.plan.selection import SelectedPages
from pithbench.runs.plan.tasks import assignments
from pithbench.runs.store.manifest import OUTPUTS, RUN, CorpusRecord, Manifest
from pithbench.runs.store.run import Run, open_run
from pithbench.storage.files import fingerprint
from pithbench.storage.folder_format import DamagedManifest, locked
from pithbench.storage.integrity import checksum, content_lines
from pithbench.storage.resuming import resuming, set_aside
from pithbench_adapters import Extractor
from pithbench_corpora import cache_dir


def default_folder(manifest: Manifest) -> Path:
    """A folder in the cache: the unfinished one for just this run, or else a new one."""
    key = fingerprint(
        [
            asdict(manifest.settings),
            [(corpus.name, corpus.fingerprint) for corpus in manifest.corpora],
            [(each.spec, asdict(each.handshake)) for each in manifest.extractors],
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
        # The checks in the outputs will show whether they are this run's. A run that has no
        # outputs yet is recognised by its list of pages.
        names = {entry.name for entry in folder.glob("[!.]*")}
        has_list = any(folder.glob("pages/*.jsonl"))
        is_barely_begun = has_list and names - {OUTPUTS} == {RUN.file, "pages"}
        if is_barely_begun or any(folder.glob(f"{OUTPUTS}/*/*.1.jsonl")):
            return None
        raise


@contextmanager
def claim(
    new: Run,
    selections: list[SelectedPages],
    extractors: Mapping[str, Extractor],
    renew: bool,
    observer: Observer,
) -> Iterator[tuple[Run, list[Run]]]:
    """Hold the folder of `new`. Yields the run to finish, and any outdated ones to reuse.

    The run to finish is the stored one if that is the same run. That includes the files that
    `extractors` read on their pages.
    """
    folder, run = new.path, new

    def difference() -> str | None:
        nonlocal run
        if (stored := find(folder)) is None:
            if not _owns_its_outputs(new, selections):
                raise DifferentRun(
                    f"{folder} has lost its {RUN.file}, and its outputs cannot be shown to come "
                    "from this command; restore that file, or use another --out"
                )
            return None
        if stored.is_baseline and renew:
            raise DifferentRun(f"{folder} holds a baseline; use another --out")
        if cause := next(_differences(stored, new.manifest, selections, extractors), None):
            return cause
        if stored.is_baseline or not stored.manifest.is_older:
            run = stored
        else:
            kept = set_aside(folder, RUN, "older")
            observer.notify(f"{folder} is run again: {OLDER_FORMAT}. It is kept in {kept}")
        return None

    with resuming(folder, RUN, difference, renew) as outdated:
        yield run, [each for each in map(_if_reusable, outdated) if each]


def _if_reusable(folder: Path) -> Run | None:
    """An interruption may have left it with only some of its files."""
    with suppress(InputError):
        run = open_run(folder)
        if not any(run.is_damaged(run.pages_file(corpus)) for corpus in run.manifest.corpora):
            return run
    return None


def _owns_its_outputs(run: Run, selections: list[SelectedPages]) -> bool:
    """Whether the stored outputs, if any, pass their checks under this run's new manifest."""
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


def _differences(
    run: Run, new: Manifest, selections: list[SelectedPages], extractors: Mapping[str, Extractor]
) -> Iterator[str]:
    old = run.manifest
    for name, before, after in differences.changed_values(_outline(old), _outline(new)):
        yield f"{name} was {before} and is now {after}"
    for was, now in zip(old.extractors, new.extractors, strict=True):
        if cause := changed_extractor(run, was, now, extractors.get(now.spec)):
            yield f"the extractor {was.spec} changed ({cause})"
    for corpus, selection in zip(old.corpora, selections, strict=True):
        if changes := changed_pages(run, corpus, selection):
            yield changes


def changed_pages(run: Run, corpus: CorpusRecord, selection: SelectedPages) -> str | None:
    """How the pages' ids or HTML differ from those that the run extracted, if they do."""
    if corpus.pages_fingerprint == selection.record.pages_fingerprint:
        return None
    if run.is_damaged(run.pages_file(corpus)):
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
    if run.is_damaged(run.pages_file(corpus)):
        return f"the gold of {corpus.name} changed"
    causes = differences.gold_differences(run.pages(corpus), selection.index, later=later)
    return f"{corpus.name} has {', '.join(causes)}"


def _outline(manifest: Manifest) -> dict[str, object]:
    return {
        "the list of corpora": " ".join(corpus.name for corpus in manifest.corpora),
        "the list of extractors": " ".join(record.spec for record in manifest.extractors),
        **asdict(manifest.settings),
    }
