"""Claiming a folder for a run: a new one, or one that holds the same run unfinished."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import count
from pathlib import Path

from pithbench.errors import DifferentRun, InputError
from pithbench.runs.differences import changed_values, handshake_differences, page_differences
from pithbench.runs.files import Json, fingerprint, json_line, replacing
from pithbench.runs.manifest import RUN, Manifest
from pithbench.runs.selection import Selection
from pithbench.runs.store import Run
from pithbench.runs.stored import locked
from pithbench_corpora import cache_dir


def default_folder(manifest: Manifest) -> Path:
    """A folder in the cache: the unfinished one for just this run, or else a new one."""
    key = fingerprint(
        [
            asdict(manifest.settings),
            [(corpus.name, corpus.fingerprint) for corpus in manifest.corpora],
            [(record.spec, asdict(record.handshake)) for record in manifest.extractors],
        ]
    )
    stem = f"{manifest.corpora[0].slug}-{key[:6]}"
    folders = (cache_dir() / "runs" / f"{stem}-{number}" for number in count(1))
    return next(folder for folder in folders if _is_open(folder))


def _is_open(folder: Path) -> bool:
    try:
        stored = RUN.find(folder)
        if stored and stored.complete:
            return False
        with locked(folder):
            return True
    except InputError:
        return False


@contextmanager
def claim(folder: Path, manifest: Manifest, selections: list[Selection]) -> Iterator[Run]:
    """Hold `folder` for this run alone. Yields the stored run if it is the same one."""
    with locked(folder):
        stored = RUN.find(folder)
        run = Run(folder, stored or manifest)
        if stored is None:
            RUN.write(folder, manifest)
        elif cause := next(_differences(run, manifest, selections), None):
            raise DifferentRun(
                f"{folder} holds a different run: {cause}; use another --out, or delete that folder"
            )
        for selection in selections:
            if not (path := run.pages_file(selection.record)).exists():
                with replacing(path) as stream:
                    stream.writelines(map(json_line, selection.index))
        yield run


def _differences(run: Run, new: Manifest, selections: list[Selection]) -> Iterator[str]:
    old = run.manifest
    for name, before, after in changed_values(_outline(old), _outline(new)):
        yield f"{name} was {before} and is now {after}"
    for was, now in zip(old.extractors, new.extractors, strict=True):
        for name, before, after in handshake_differences(was.handshake, now.handshake):
            yield f"the extractor {was.spec} changed ({name} was {before} and is now {after})"
    for corpus, selection in zip(old.corpora, selections, strict=True):
        indexed = run.pages_file(corpus).exists()
        if indexed and _identities(run.pages(corpus)) != _identities(selection.index):
            causes = page_differences(run.pages(corpus), selection.index)
            yield f"{corpus.name} has {', '.join(causes) or 'another order of pages'}"
        elif corpus.fingerprint != selection.record.fingerprint:
            yield f"the pages of {corpus.name} changed"


def _identities(pages: Iterable[Json]) -> str:
    return fingerprint((page["id"], page["sha256"], page["gold"]) for page in pages)


def _outline(manifest: Manifest) -> dict[str, object]:
    return {
        "the list of corpora": " ".join(corpus.name for corpus in manifest.corpora),
        "the list of extractors": " ".join(record.spec for record in manifest.extractors),
        **asdict(manifest.settings),
    }
