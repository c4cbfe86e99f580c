"""A folder that a versioned manifest marks as ours, and that one process writes at a time."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from filelock import FileLock, Timeout

from pithbench.errors import InputError
from pithbench.runs.files import PARTIAL_SUFFIX, replacing

LOCK_NAME = ".lock"

Record = TypeVar("Record")


@dataclass(frozen=True)
class FolderFormat(Generic[Record]):
    """`record` is the manifest's dataclass, and `noun` what messages call such a folder."""

    record: type[Record]
    noun: str
    file: str
    name: str
    version: int

    def document(self, manifest: Any) -> dict[str, Any]:
        return {"format": self.name, "format_version": self.version} | asdict(manifest)

    def write(self, folder: Path, manifest: Record) -> None:
        with replacing(folder / self.file) as stream:
            stream.write(json.dumps(self.document(manifest), indent=1) + "\n")

    def read(self, folder: Path) -> Record:
        path, noun = folder / self.file, self.noun
        if not path.is_file():
            raise InputError(
                f"{folder} is not a {noun}: it has no {self.file}; name a {noun}'s --out folder"
            )
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != self.name:
                raise KeyError("format")
            if (version := stored["format_version"]) > self.version:
                raise InputError(
                    f"{folder} has {noun} format {version}, and this pithbench reads up to "
                    f"{self.version}; upgrade pithbench"
                )
            return msgspec.convert(stored, self.record)
        except (ValueError, KeyError, TypeError, msgspec.ValidationError):
            raise InputError(
                f"{path} is damaged or is not a pithbench manifest; "
                "restore it or name another folder"
            ) from None

    def find(self, folder: Path) -> Record | None:
        """What `folder` holds, or None if it is new or empty. Anything else is refused."""
        if (folder / self.file).is_file():
            return self.read(folder)
        not_content = {LOCK_NAME, self.file + PARTIAL_SUFFIX, ".DS_Store"}
        if folder.is_file() or any(entry.name not in not_content for entry in folder.glob("*")):
            raise InputError(f"{folder} holds something else; name a new or empty folder")
        return None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / LOCK_NAME).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"another run is writing {folder}; wait for it to end, or use another --out"
        ) from None
    with lock:
        yield
