"""Continue the work that a folder holds, or start over if it was made for another request."""

import shutil
from collections.abc import Callable, Iterator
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
