"""A folder that a versioned manifest marks as ours, and that one process writes at a time."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from filelock import FileLock, Timeout

from pithbench.errors import InputError
from pithbench.storage.files import Json, fingerprint, replacing
from pithbench.storage.integrity import CHECKSUM_LENGTH
from pithbench_corpora.staging import is_staging

LOCK_NAME = ".lock"

Record = TypeVar("Record")


class DamagedManifest(InputError):
    """The folder's manifest is lost or cannot be trusted, or the folder is not ours at all."""


@dataclass(frozen=True)
class FolderFormat(Generic[Record]):
    """`record` is the manifest's dataclass, and `noun` what messages call such a folder.

    `contents` are the subfolders that hold the work. From the version `checked_since`, a manifest
    holds a checksum of itself. `upgrade` converts the manifest of an older version.
    """

    record: type[Record]
    noun: str
    file: str
    name: str
    version: int
    contents: tuple[str, ...] = ()
    checked_since: int | None = None
    upgrade: Callable[[Json, Path], Json] | None = None
    remedy: str = "restore it or name another folder"

    def document(self, manifest: Any) -> dict[str, Any]:
        return {"format": self.name, "format_version": self.version} | asdict(manifest)

    def write(self, folder: Path, manifest: Record) -> None:
        document = self.document(manifest)
        if self.checked_since:
            document["checksum"] = _checksum(document)
        with replacing(folder / self.file) as stream:
            stream.write(json.dumps(document, indent=1) + "\n")

    def read(self, folder: Path) -> Record:
        path, noun = folder / self.file, self.noun
        if not path.is_file():
            raise InputError(
                f"{folder} is not a {noun}: it has no {self.file}; name a {noun}'s --out folder, "
                "or repeat the command that made it"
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
            is_checked = "checksum" in stored or version >= (self.checked_since or version + 1)
            if is_checked and stored.pop("checksum") != _checksum(stored):
                raise KeyError("checksum")
            if self.upgrade and version < self.version:
                stored = self.upgrade(stored, folder)
            return msgspec.convert(stored, self.record)
        except (ValueError, KeyError, TypeError, msgspec.ValidationError):
            raise DamagedManifest(
                f"{path} is damaged or is not a pithbench manifest; {self.remedy}"
            ) from None

    def find(self, folder: Path) -> Record | None:
        """What `folder` holds, or None if it is new or empty. Anything else is refused."""
        if (folder / self.file).is_file():
            return self.read(folder)
        if above := next(filter(Path.is_file, folder.parents), None):
            raise InputError(f"{above} is a file; name a new or empty folder")
        names = {entry.name for entry in folder.glob("*") if not is_staging(entry)}
        if folder.is_file() or names - {LOCK_NAME, ".DS_Store"}:
            raise DamagedManifest(f"{folder} holds something else; name a new or empty folder")
        return None


def _checksum(document: dict[str, Any]) -> str:
    return fingerprint([document])[:CHECKSUM_LENGTH]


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
