"""The files that went into a worker's replies, so that a stored reply is known to be out of date.

The handshake identifies what is known at the start. These are found as the extractor runs.
"""

import contextlib
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from importlib.util import source_from_cache
from itertools import islice
from pathlib import Path
from typing import Any

from .digest import digest_files, digest_text

#: Stands for the digest of what is too much to check, and equals none.
UNKNOWN = "unknown"
MAX_FILES = 1000
#: Every worker would read all of a larger file, so its size and time stand for its content.
MAX_DIGESTED_BYTES = 64 << 20
_INSTALLED = re.compile(r"/(site|dist)-packages/")
_NEVER_INPUTS = tuple(
    f"{folder}/"
    for folder in ("/dev", "/proc", "/sys", sysconfig.get_path("stdlib"), Path(__file__).parent)
)

#: The path, size and times of change of each file.
Stamps = tuple[tuple[str, int, int, int], ...]


class Inputs:
    def __init__(self) -> None:
        self._folder = Path.cwd()
        self._digests: dict[Path, str] = {}
        self._new: dict[Path, Stamps] = {}
        self._seen: set[Path] = set()
        self._modules = set(sys.modules)
        self._is_digesting = False

    def watch(self, paths: Iterable[Path]) -> None:
        for path in map(Path.absolute, paths):
            if path not in self._seen and len(self._digests) <= MAX_FILES:
                self._seen.add(path)
                self._new[path] = _stamps(path)

    def ignore(self, paths: Iterable[Path]) -> None:
        """For files that the handshake covers, or that the extractor writes."""
        for path in map(Path.absolute, paths):
            self._seen.add(path)
            self._new.pop(path, None)
            self._digests.pop(path, None)

    def watch_opened_files(self, files_of: Callable[[list[str]], Iterable[Path]]) -> None:
        """Also `files_of` each program that is started. Python cannot remove the hook again."""
        programs: set[tuple[str, ...]] = set()

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event == "open" and not isinstance(arguments[0], int):
                with contextlib.suppress(ValueError):
                    self._opened(os.fsdecode(arguments[0]), arguments[2])
            elif event == "subprocess.Popen":
                command = [*map(os.fsdecode, arguments[1])]
                # Later words may differ from page to page, and searching them is on the clock.
                if (program := tuple(command[:2])) not in programs:
                    programs.add(program)
                    self.watch(files_of([shutil.which(command[0]) or command[0], *command[1:]]))

        sys.addaudithook(hook)

    def new_modules(self) -> list[Path]:
        """The files of what was imported since the last call, but for installed packages."""
        if len(sys.modules) == len(self._modules):
            return []
        loaded = dict(sys.modules)
        new = (loaded[name] for name in loaded.keys() - self._modules)
        self._modules = set(loaded)
        files = (getattr(module, "__dict__", {}).get("__file__") for module in new)
        return [Path(file) for file in files if isinstance(file, str) and _is_local(file)]

    def digests(self) -> dict[str, str]:
        """Of all so far. A file that changed as soon as it was used is a log or a cache."""
        self.watch(self.new_modules())
        new, self._new = self._new, {}
        self._is_digesting = True
        for path, stamps in new.items():
            if stamps == _stamps(path) and (stamps or self._may_appear(path)):
                self._digests[path] = _digest(stamps)
        self._is_digesting = False
        if len(self._digests) > MAX_FILES:
            return {".": UNKNOWN}
        top = f"{self._folder}/"
        return dict(sorted((str(path).removeprefix(top), d) for path, d in self._digests.items()))

    def _may_appear(self, path: Path) -> bool:
        return path.is_relative_to(self._folder) and not path.exists()

    def _opened(self, file: str, flags: int) -> None:
        if self._is_digesting or not _is_local(file):
            return
        path = Path(source_from_cache(file) if "__pycache__" in file else file)
        if flags & os.O_ACCMODE == os.O_WRONLY or flags & os.O_CREAT:
            self.ignore([path])
        elif not path.is_dir():
            self.watch([path])


def digest_now(path: Path) -> str:
    return _digest(_stamps(path))


def named_paths(value: object) -> Iterator[Path]:
    """The files and folders that an option's value names, in lists and objects too."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from named_paths(item)
    elif isinstance(value, str) and any(map(str.isalnum, value)):
        path = Path(os.path.expanduser(value))  # noqa: PTH111 (it never raises)
        if os.path.exists(path) and not value.startswith(_NEVER_INPUTS):  # noqa: PTH110
            yield path


def _is_local(file: str) -> bool:
    """Installed packages are known by their versions."""
    return not (file.startswith(_NEVER_INPUTS) or _INSTALLED.search(file))


def _stamps(path: Path) -> Stamps:
    stamps = []
    with contextlib.suppress(OSError):
        below = path.rglob("*") if path.is_dir() else [path]
        files = (file for file in below if file.is_file() and "__pycache__" not in file.parts)
        for file in islice(files, MAX_FILES + 1):
            about = file.stat()
            stamps.append((str(file), about.st_size, about.st_mtime_ns, about.st_ctime_ns))
    return tuple(sorted(stamps))


def _digest(stamps: Stamps) -> str:
    if len(stamps) > MAX_FILES:
        return UNKNOWN
    small = [Path(file) for file, size, *_ in stamps if size <= MAX_DIGESTED_BYTES]
    large = [(size, time) for _, size, time, _ in stamps if size > MAX_DIGESTED_BYTES]
    try:
        return digest_text(f"{digest_files(small)}{large}")
    except OSError as error:
        return str(error.strerror)
