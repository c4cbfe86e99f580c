"""A baseline is a run without its outputs: small, and free of page text and absolute paths."""

import shlex
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.store import portable
from pithbench.runs.store.locating import find_corpus, located
from pithbench.runs.store.manifest import RUN, CorpusRecord, Manifest
from pithbench.runs.store.run import FOLDERS, OUTPUTS, Run, load
from pithbench.storage.folder_format import DamagedManifest
from pithbench.storage.integrity import checksum, content_lines


def save_baseline(run: Run, path: str | Path, *, replace: bool = False) -> Run:
    """Copy `run` to `path` without its outputs. Only another baseline is ever replaced."""
    target = Path(path)
    run.require_sound(labels=False)
    if _is_taken(target):
        if (target / OUTPUTS).exists():
            raise InputError(f"{target} holds a run with its outputs; name another folder")
        if not replace:
            raise InputError(f"{target} holds a baseline; pass --replace to accept the new one")
    target.mkdir(parents=True, exist_ok=True)
    # The old baseline stays until the new one is copied whole.
    with tempfile.TemporaryDirectory(dir=target.parent) as staging:
        for name in FOLDERS:
            shutil.copytree(run.path / name, Path(staging, name))
        RUN.write(Path(staging), _manifest(run, target))
        for name in (*FOLDERS, RUN.file):
            if (target / name).exists():
                (target / name).rename(Path(staging, f"old-{name}"))
            Path(staging, name).rename(target / name)
    return load(target)


def _is_taken(target: Path) -> bool:
    try:
        return RUN.find(target) is not None
    except DamagedManifest:
        if all((target / name).is_dir() for name in FOLDERS):
            return True
        raise


def _manifest(run: Run, target: Path) -> Manifest:
    old = run.manifest
    corpora = [_corpus(run, record, target) for record in old.corpora]
    sources = {was.source: now.source for was, now in zip(old.corpora, corpora, strict=True)}
    command = shlex.join(sources.get(word, word) for word in shlex.split(old.command))
    checksums = {
        run.name_of(path): checksum(content_lines(path))
        for corpus in old.corpora
        for path in (run.pages_file(corpus), *run.scored_files(corpus))
        if path != run.labels_file(corpus)
    }
    new = replace(old, command=command, corpora=corpora, baseline=True, checksums=checksums)
    return portable.relative(new, target)


def _corpus(run: Run, record: CorpusRecord, target: Path) -> CorpusRecord:
    with suppress(InputError):
        if isinstance(found := find_corpus(run, record), Path):
            record = located(record, found.absolute(), target)
    source = record.source
    if (typed := Path(source)).is_absolute():
        is_below = typed.is_relative_to(Path.cwd())
        source = f"./{typed.relative_to(Path.cwd()) if is_below else typed.name}"
    return replace(record, source=source, places=record.places[:1])
