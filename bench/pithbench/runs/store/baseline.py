"""A baseline is a run without its outputs: small, and free of page text and absolute paths."""

import re
import shlex
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.store import portable
from pithbench.runs.store.locating import find_corpus, located
from pithbench.runs.store.manifest import (
    FOLDERS,
    OUTPUTS,
    RUN,
    CorpusRecord,
    ExtractorRecord,
    Manifest,
)
from pithbench.runs.store.profiles import PROFILES, write_profiles
from pithbench.runs.store.run import Run, load
from pithbench.storage.files import sha256
from pithbench.storage.folder_format import DamagedManifest
from pithbench.storage.integrity import checksum, content_lines
from pithbench.storage.writing import output


def save_baseline(run: Run, path: str | Path, *, replace: bool = False) -> Run:
    """Copy `run` to `path` without its outputs. Only another baseline is ever replaced."""
    target = Path(path)
    run.require_sound(labels=False)
    if _is_taken(target):
        if (target / OUTPUTS).exists():
            raise InputError(f"{target} holds a run with its outputs; name another folder")
        if not replace:
            raise InputError(f"{target} holds a baseline; pass --replace to accept the new one")
    is_current_folder, real = target.resolve() == Path.cwd(), target.resolve()
    with output(target) as draft:
        _write(run, draft, target)
        _keep_users_files(real, draft)
    return load(real if is_current_folder else target)


def _write(run: Run, draft: Path, target: Path) -> None:
    copy = Run(draft, _manifest(run, target))
    checksums = write_profiles(run, draft)
    for corpus in run.manifest.corpora:
        files = ([each.pages_file(corpus), *each.scored_files(corpus)] for each in (run, copy))
        for source, path in zip(*files, strict=True):
            if not source.is_relative_to(run.path / OUTPUTS):
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, path)
                checksums[copy.name_of(path)] = checksum(content_lines(path))
    RUN.write(draft, replace(copy.manifest, checksums=checksums))


def _keep_users_files(old: Path, draft: Path) -> None:
    """Copy what the user put into the baseline that is being replaced, such as a README."""
    ours = (*FOLDERS, PROFILES, RUN.file)
    if old.is_dir():
        shutil.copytree(
            old,
            draft,
            symlinks=True,
            ignore=lambda folder, names: ours if Path(folder) == old else (),
            dirs_exist_ok=True,
        )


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
    extractors = _with_plain_file_names(old.extractors)
    new = replace(old, command=command, corpora=corpora, extractors=extractors, baseline=True)
    return portable.relative(new, target)


def _with_plain_file_names(records: list[ExtractorRecord]) -> list[ExtractorRecord]:
    """A run names its files after whole SPECs, with their paths and, in older runs, secrets."""
    renamed: list[ExtractorRecord] = []
    for record in records:
        spec, slug = portable.pathless(record.spec), record.slug
        if spec != record.spec or "{env:" in spec:
            slug = re.split(r"[^a-z\d-]", record.name)[0] + f"_{sha256(spec)[:8]}"
        if slug in (each.slug for each in renamed):
            slug += f"_{len(renamed) + 1}"
        renamed.append(replace(record, slug=slug, origins=[]))
    return renamed


def _corpus(run: Run, record: CorpusRecord, target: Path) -> CorpusRecord:
    with suppress(InputError):
        if isinstance(found := find_corpus(run, record), Path):
            record = located(record, found.absolute(), target)
    source = record.source
    if (typed := Path(source)).is_absolute():
        is_below = typed.is_relative_to(Path.cwd())
        source = f"./{typed.relative_to(Path.cwd()) if is_below else typed.name}"
    # A relative path that climbs to the root would reveal an absolute one, so it is left out.
    to_root = "../" * len(target.resolve().parents)
    places = [place for place in record.places[:1] if not place.startswith(to_root)]
    return replace(record, source=source, places=places)
