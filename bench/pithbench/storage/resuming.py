"""Continue the work that a folder holds, or start over if it was made for another request."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from pithbench.errors import DifferentRun
from pithbench.storage.folder_format import FolderFormat, locked
from pithbench_corpora.staging import is_staging

OUTDATED = "outdated"


@contextmanager
def resuming(
    folder: Path, format: FolderFormat[Any], difference: Callable[[], str | None], renew: bool
) -> Iterator[list[Path]]:
    """Hold `folder` for this process alone. `difference` says why its work is not ours, if so.

    Such work is refused, or with `renew` set aside. The folders that were set aside are yielded,
    so that what is still true can be taken from them, and are deleted once the block succeeds.
    """
    with locked(folder):
        if cause := difference():
            if not renew:
                raise DifferentRun(
                    f"{folder} holds a different {format.noun}: {cause}; "
                    "use another --out, or delete that folder"
                )
            set_aside(folder, format, OUTDATED)
        for content in format.contents:
            for abandoned in filter(is_staging, list((folder / content).rglob(".*"))):
                shutil.rmtree(abandoned, ignore_errors=True)
        yield sorted(folder.glob(f"{OUTDATED}-*"))
        for outdated in list(folder.glob(f"{OUTDATED}-*")):
            shutil.rmtree(outdated)


@contextmanager
def resuming_request(
    folder: Path, format: FolderFormat[Any], request: object, renew: bool
) -> Iterator[list[Path]]:
    """As `resuming`, for a folder whose manifest is the request itself."""

    def difference() -> str | None:
        stored = format.find(folder) or request
        changed = [key for key, was in vars(stored).items() if was != getattr(request, key)]
        return f"it differs in {', '.join(changed)}" if changed else None

    with resuming(folder, format, difference, renew) as outdated:
        format.write(folder, request)
        yield outdated


def take_back(files: Iterable[Path], aside: Path) -> None:
    """Move those of a folder's `files` that it lacks back from its work that was set `aside`."""
    for file in files:
        if not file.exists() and (old := aside / file.relative_to(aside.parent)).exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            old.rename(file)


def set_aside(folder: Path, format: FolderFormat[Any], name: str) -> Path:
    """Move the work into a new subfolder.

    The manifest is copied and not moved, so the folder is still recognised after an interruption.
    """
    aside = next(path for n in count(1) if not (path := folder / f"{name}-{n}").exists())
    aside.mkdir()
    shutil.copy(folder / format.file, aside)
    for content in format.contents:
        if (folder / content).exists():
            (folder / content).rename(aside / content)
    return aside
