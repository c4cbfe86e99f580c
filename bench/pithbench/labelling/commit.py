"""Change several files of a folder, all or none, even if the process is killed meanwhile.

New contents are staged beside their files. Once a journal names them all, the change counts as
made: whoever next holds the folder finishes it.
"""

import fcntl
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec

from pithbench.errors import InputError

JOURNAL = ".label-journal"
# For each file by its path from the top, whether it is written or deleted.
_Journal = list[tuple[bytes, bool]]


@contextmanager
def holding(root: Path) -> Iterator[None]:
    """Keep other threads and servers out of `root`. A lock on the folder leaves no file behind."""
    descriptor = os.open(root, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        _finish(root)
        yield
    finally:
        os.close(descriptor)


def commit(root: Path, changes: Mapping[Path, bytes | None]) -> None:
    """None deletes a file. The caller is `holding` the folder."""
    for path in changes:
        _require_inside(root, path)
    journal: _Journal = [
        (os.fsencode(path.relative_to(root)), content is not None)
        for path, content in changes.items()
    ]
    contents = [*changes.items(), (root / JOURNAL, msgspec.json.encode(journal))]
    staged = [_staged(path, number) for number, (path, _) in enumerate(contents)]
    try:
        for stage, (_, content) in zip(staged, contents, strict=True):
            if content is not None:
                _write(stage, content)
    except OSError:
        for stage in staged:
            stage.unlink(missing_ok=True)
        raise
    staged[-1].replace(root / JOURNAL)
    _finish(root)


def _finish(root: Path) -> None:
    if not (root / JOURNAL).exists():
        return
    try:
        journal = msgspec.json.decode((root / JOURNAL).read_bytes(), type=_Journal)
    except msgspec.DecodeError:
        raise InputError(f"{root / JOURNAL} is damaged; delete it") from None
    for number, (name, is_written) in enumerate(journal):
        path = root / os.fsdecode(name)
        _require_inside(root, path)
        if not is_written:
            path.unlink(missing_ok=True)
        elif _staged(path, number).exists():
            _staged(path, number).replace(path)
    (root / JOURNAL).unlink()


def _require_inside(root: Path, path: Path) -> None:
    """A link in place of the file itself does no harm: it is replaced, and never followed."""
    if not path.parent.resolve().is_relative_to(root.resolve()):
        raise InputError(f"{path} lies outside {root}, through a link; label that folder itself")
    if path.is_dir():
        raise InputError(f"{path} is a folder; move it away, so that the gold can be written")


def _staged(path: Path, number: int) -> Path:
    return path.with_name(f".label-{number}.partial")


def _write(path: Path, content: bytes) -> None:
    path.unlink(missing_ok=True)
    with path.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
