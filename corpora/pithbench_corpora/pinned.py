"""Copy a pinned corpus out of an archive or a clone, and fingerprint it."""

import hashlib
import os
import tarfile
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from pithbench_corpora.page import CorpusError

# The largest corpus unpacks to about 150 MB.
MAX_UNPACKED_BYTES = 1_000_000_000
CHUNK_BYTES = 1 << 20

Member = tuple[str, IO[bytes]]


def fingerprint(digests: Mapping[str, str]) -> str:
    """The SHA-256 of a `sha256sum` listing, sorted by the bytes of the paths."""
    lines = (f"{digests[path]}  {path}\n" for path in sorted(digests, key=os.fsencode))
    return hashlib.sha256(os.fsencode("".join(lines))).hexdigest()


def folder_fingerprint(folder: Path, paths: tuple[str, ...]) -> str:
    return fingerprint(
        {
            name: hashlib.sha256(file.read()).hexdigest()
            for name, file in _folder_members(folder, paths)
        }
    )


def unpack(source: Path, paths: tuple[str, ...], target: Path) -> str:
    """Copy the regular files under `paths` into `target`, and return their fingerprint."""
    digests = {}
    room = MAX_UNPACKED_BYTES
    for name, file in _members(source, paths):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        digest = hashlib.sha256()
        with (target / name).open("wb") as copy:
            while chunk := file.read(CHUNK_BYTES):
                room -= len(chunk)
                if room < 0:
                    raise CorpusError(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
                digest.update(chunk)
                copy.write(chunk)
        digests[name] = digest.hexdigest()
    if not digests:
        raise CorpusError(f"it holds no {' or '.join(paths)}")
    return fingerprint(digests)


def _members(source: Path, paths: tuple[str, ...]) -> Iterator[Member]:
    if source.is_dir():
        return _folder_members(source, paths)
    if source.suffix.lower() == ".zip":
        return _zip_members(source, paths)
    return _tar_members(source, paths)


def _folder_members(folder: Path, paths: tuple[str, ...]) -> Iterator[Member]:
    for top in (found for pattern in paths for found in folder.glob(pattern)):
        for path in (top, *top.rglob("*")):
            if path.is_file():
                with path.open("rb") as file:
                    yield path.relative_to(folder).as_posix(), file


def _tar_members(source: Path, paths: tuple[str, ...]) -> Iterator[Member]:
    with tarfile.open(source) as archive:
        for member in archive:
            name = _wanted(member.name, paths)
            if name and member.isfile() and (file := archive.extractfile(member)):
                yield name, file


def _zip_members(source: Path, paths: tuple[str, ...]) -> Iterator[Member]:
    with zipfile.ZipFile(source) as archive:
        for member in archive.infolist():
            name = _wanted(member.filename, paths)
            if name and not member.is_dir():
                with archive.open(member) as file:
                    yield name, file


def _wanted(member: str, paths: tuple[str, ...]) -> str | None:
    """A member's path below the top folder, if it is one that the corpus needs."""
    # Windows paths know both separators, so this check holds on every system.
    strict = PureWindowsPath(member)
    if strict.anchor or ".." in strict.parts:
        raise CorpusError(f"its path {member!r} leads outside the archive")
    below = PurePosixPath(*PurePosixPath(member).parts[1:])
    rooted = "/" / below  # A relative pattern would match any path that ends like it.
    is_wanted = any(top.match(f"/{path}") for top in (rooted, *rooted.parents) for path in paths)
    return str(below) if is_wanted else None
