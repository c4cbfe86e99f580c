"""Change several files of a folder, all or none, even if the process is killed meanwhile.

The new contents and their names are staged in a folder of their own. Once that is in place, the
change counts as made: whoever next holds the folder finishes it.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec

from pithbench.errors import InputError
from pithbench_corpora.staging import remove_abandoned, staged

PENDING = ".label-pending"
_JOURNAL = "journal.json"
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
    remove_abandoned(root / PENDING)
    with staged(root / PENDING) as draft:
        draft.mkdir()
        _write(draft / _JOURNAL, msgspec.json.encode(journal))
        for number, content in enumerate(changes.values()):
            _write(draft / str(number), content or b"")
    _finish(root)


def _finish(root: Path) -> None:
    pending = root / PENDING
    if pending.is_symlink() or not (pending / _JOURNAL).exists():
        return
    try:
        journal = msgspec.json.decode((pending / _JOURNAL).read_bytes(), type=_Journal)
    except msgspec.DecodeError:
        raise InputError(f"{pending} is damaged; delete it") from None
    for number, (name, is_written) in enumerate(journal):
        path = root / os.fsdecode(name)
        _require_inside(root, path)
        if not is_written:
            path.unlink(missing_ok=True)
        elif (pending / str(number)).exists():
            (pending / str(number)).replace(path)
    shutil.rmtree(pending)


def _require_inside(root: Path, path: Path) -> None:
    """A link in place of the file itself does no harm: it is replaced, and never followed."""
    if not path.parent.resolve().is_relative_to(root.resolve()):
        raise InputError(f"{path} lies outside {root}, through a link; label that folder itself")
    if path.is_dir():
        raise InputError(f"{path} is a folder; move it away, so that the gold can be written")


def _write(path: Path, content: bytes) -> None:
    with path.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
