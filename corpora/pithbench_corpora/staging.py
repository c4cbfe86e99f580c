"""Make a file or a folder whole or not at all: build it beside its place, then rename it.

Every package writes this way. It lives here because the others may all import this one.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_MARK = ".partial-"
# Leaves room for the mark within a file system's 255 bytes, at four bytes a letter.
_NAME_LETTERS = 50


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A new path at which to make a file or a folder, which becomes `target` if no error occurs.

    It has the target's name, in a private folder that may also hold scratch files. What was at
    `target` is replaced as a whole, and a link is replaced and not followed. If nothing is made,
    `target` stays as it is.
    """
    target = target.absolute()
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        scratch = tempfile.TemporaryDirectory(prefix=_prefix(target), dir=target.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    with scratch:
        draft = Path(scratch.name, target.name)
        yield draft
        if draft.exists():
            _move(draft, target)


def is_staging(path: Path) -> bool:
    """Whether this is a private folder of `staged`, in use or left by a killed process."""
    return path.name.startswith(".") and _MARK in path.name


def remove_abandoned(target: Path) -> None:
    """Delete what killed processes staged for `target`. The caller holds a lock on it."""
    for path in target.parent.glob(".*"):
        if path.name.startswith(_prefix(target)):
            shutil.rmtree(path, ignore_errors=True)


def _prefix(target: Path) -> str:
    return f".{target.name[:_NAME_LETTERS]}{_MARK}"


def _move(draft: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        if draft.is_dir() == target.is_dir():
            shutil.copymode(target, draft)
    if not (draft.is_dir() and target.is_dir()):
        try:
            draft.replace(target)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(target)) from None
        return
    # A folder cannot be renamed over one that holds files, so the old one steps aside first.
    old = Path(tempfile.mkdtemp(dir=draft.parent), "old")
    try:
        target.rename(old)
        draft.rename(target)
    finally:
        if not target.exists():
            old.rename(target)
