"""A zip or tar archive as a folder. Nothing is ever written under a member's own path."""

import io
import os
import posixpath
import shutil
import stat
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal

from pithbench_corpora import files
from pithbench_corpora.own.names import Kind, split
from pithbench_corpora.page import CorpusError

MAX_UNPACKED_BYTES = 20 * 10**9
# HTML packs about sixfold. Past its first gigabyte, an archive that packs like this is a bomb.
MAX_RATIO = 200
ALWAYS_ALLOWED_BYTES = 10**9
MAX_MEMBERS = 1_000_000
MAX_DEPTH = 100
_UTF8_FLAG, _PASSWORD_FLAG = 0x800, 0x1


@dataclass
class _Contents:
    """The members by their paths. One that is no plain file has no entry in `store`."""

    path: Path
    store: zipfile.ZipFile
    room: int
    entries: dict[str, zipfile.ZipInfo | None] = field(default_factory=dict)
    folders: dict[str, set[str]] = field(default_factory=lambda: {"": set()})
    count: int = 0

    def admit(self, name: str, size: int) -> None:
        self.room -= size
        self.count += 1
        if self.room < 0:
            cause = (
                f"unpacks to over {MAX_UNPACKED_BYTES // 10**9} GB, or to over "
                f"{ALWAYS_ALLOWED_BYTES // 10**9} GB and {MAX_RATIO} times its size"
            )
        elif self.count > MAX_MEMBERS:
            cause = f"holds over {MAX_MEMBERS:,} files"
        elif name.count("/") + name.count("\\") > MAX_DEPTH:
            cause = f"nests folders over {MAX_DEPTH} deep"
        else:
            return
        raise CorpusError(
            f"{self.path} is over the limit for an archive: it {cause}; "
            "if you trust it, unpack it and give the folder"
        )

    def add(self, name: str, entry: zipfile.ZipInfo | None) -> None:
        parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
        if ".." in parts or not parts:
            # It is never read, but is listed under its whole path so that it counts as skipped.
            parts, entry = [name], None
        for depth, part in enumerate(parts):
            self.folders.setdefault("/".join(parts[:depth]), set()).add(part)
        self.entries["/".join(parts)] = entry


@dataclass(frozen=True)
class Member:
    """A file or folder in an archive, with as much of `Path` as reading a folder needs."""

    contents: _Contents = field(compare=False)
    inner: str
    name: str

    def __str__(self) -> str:
        return f"{self.contents.path}/{self.inner}".removesuffix("/")

    def __truediv__(self, name: str) -> "Member":
        inner = posixpath.normpath(posixpath.join(self.inner, name))
        return Member(self.contents, "" if inner == "." else inner, posixpath.basename(inner))

    @property
    def parent(self) -> "Member":
        return self / ".."

    def resolve(self) -> "Member":
        return self

    def is_dir(self) -> bool:
        return self.inner in self.contents.folders

    def is_file(self) -> bool:
        return self.contents.entries.get(self.inner) is not None

    def iterdir(self) -> Iterator["Member"]:
        for name in self.contents.folders[self.inner]:
            yield Member(self.contents, posixpath.join(self.inner, name), name)

    def open(self, mode: Literal["rb"], /) -> IO[bytes]:
        entry = self.contents.entries[self.inner]
        assert entry is not None
        try:
            return io.BufferedReader(self.contents.store.open(entry))  # type: ignore[type-var]
        except NotImplementedError as error:
            raise zipfile.BadZipFile(error) from error


Source = Path | Member


def is_inside(path: Source, root: Source) -> bool:
    """Whether `path` still lies in the folder `root` once its links and `..` are followed.

    A corpus may be someone else's, and what it reads ends up in outputs and reports.
    """
    if isinstance(path, Member) or isinstance(root, Member):
        return True  # A member's path can only name other members.
    if "\0" in str(path):
        return False
    # Unlike `Path.resolve`, this function does not fail on a loop of links.
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root))


def links_out(entry: Source, root: Source) -> bool:
    """For an entry of a folder that is itself inside `root`, and so can only leave as a link."""
    if isinstance(entry, Member):
        return False
    # The junctions of Windows are links that `is_symlink` does not know.
    return (os.name == "nt" or entry.is_symlink()) and not is_inside(entry, root)


@contextmanager
def open_archive(path: Path) -> Iterator[Member]:
    """The folder that was packed: the archive's only folder, or else its top."""
    allowed = max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * path.stat().st_size)
    opener = _open_zip if split(path).kind is Kind.ZIP else _open_tar
    with opener(path, min(allowed, MAX_UNPACKED_BYTES)) as contents:
        top = Member(contents, "", split(path).stem)
        shown = [member for member in top.iterdir() if not is_hidden(member.name)]
        yield shown[0] if len(shown) == 1 and shown[0].is_dir() else top


def is_hidden(name: str) -> bool:
    return (name.startswith(".") and not name.startswith("../")) or name == "__MACOSX"


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (*files.READ_ERRORS, tarfile.TarError, UnicodeError, NotImplementedError) as error:
        cause = error if isinstance(error, OSError) else Exception(str(error).partition(":\n")[0])
        raise CorpusError(files.cannot_read(path, cause)) from error


@contextmanager
def _open_zip(path: Path, room: int) -> Iterator[_Contents]:
    with _reading(path):
        store = zipfile.ZipFile(path)
    with store:
        contents = _Contents(path, store, room)
        for entry in store.infolist():
            # zipfile never gives more bytes than a member declares.
            contents.admit(entry.filename, entry.file_size)
            if entry.flag_bits & _PASSWORD_FLAG:
                raise CorpusError(f"{path} needs a password; unpack it and give the folder")
            if not entry.filename.endswith(("/", "\\")):
                is_link = stat.S_ISLNK(entry.external_attr >> 16)
                contents.add(_zip_name(entry), None if is_link else entry)
        yield contents


def _zip_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        # macOS and Info-ZIP write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return os.fsdecode(name.encode())


@contextmanager
def _open_tar(path: Path, room: int) -> Iterator[_Contents]:
    """A compressed tar can only be read in order, so it is copied to a file that can seek."""
    with tempfile.TemporaryFile() as spool, zipfile.ZipFile(spool, "w") as store:
        contents = _Contents(path, store, room)
        with (
            _reading(path),
            files.open_bytes(path) as stream,
            tarfile.open(fileobj=stream, mode="r|") as archive,
        ):
            for member in archive:
                contents.admit(member.name, member.size)
                entry = None
                if member.isfile() and (file := archive.extractfile(member)):
                    entry = zipfile.ZipInfo(str(contents.count))
                    with store.open(entry, "w", force_zip64=True) as copy:
                        shutil.copyfileobj(file, copy)
                elif member.islnk():
                    entry = contents.entries.get(posixpath.normpath(member.linkname))
                if not member.isdir():
                    contents.add(member.name, entry)
            # tarfile takes a cut between two members for the end. Reading on also checks a CRC.
            rest = archive.fileobj.read(1 << 20)
            if not rest or rest.strip(b"\0"):
                raise EOFError("it has no proper end")
        yield contents
