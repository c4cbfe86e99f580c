"""A temporary copy of a run's pages, so that the corpus is read, decoded and hashed only once."""

import os
import pickle
import shutil
import struct
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from pithbench_adapters.child.wire import CODEC
from pithbench_corpora import Page, cache_dir

MOST_BYTES = 8 << 30
MOST_OF_FREE_SPACE = 0.25
_SIZES = struct.Struct("QQ")


@dataclass(frozen=True)
class Fingerprinted:
    """The `read` of a page whose text is known to be the one that was fingerprinted."""

    encoded: Callable[[], bytes]

    def __call__(self) -> str:
        return self.encoded().decode(*CODEC)


class Spool:
    """`is_whole` turns False if the pages are too large in all, or cannot be pickled or written."""

    def __init__(self) -> None:
        self.is_whole = False
        with suppress(OSError):
            # TMPDIR is often held in memory, and the cache is not.
            (folder := cache_dir()).mkdir(parents=True, exist_ok=True)
            self._room = min(MOST_BYTES, MOST_OF_FREE_SPACE * shutil.disk_usage(folder).free)
            self._file = tempfile.TemporaryFile(buffering=0, dir=folder)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
            self._size, self.is_whole = 0, True

    def add(self, page: Page, html: bytes) -> None:
        if self.is_whole:
            self.is_whole = False
            with suppress(pickle.PicklingError, AttributeError, TypeError, OSError):
                rest = pickle.dumps(replace(page, read=str))
                parts = [_SIZES.pack(len(rest), len(html)), rest, html]
                self._size += (size := sum(map(len, parts)))
                fits = self._size <= self._room
                self.is_whole = fits and os.writev(self._file.fileno(), parts) == size
            if not self.is_whole:
                self._file.close()

    def __iter__(self) -> Iterator[Page]:
        at = 0
        while at < self._size:
            rest, html = _SIZES.unpack(self._read(at, _SIZES.size))
            page = pickle.loads(self._read(at + _SIZES.size, rest))
            at += _SIZES.size + rest + html
            yield replace(page, read=Fingerprinted(partial(self._read, at - html, html)))

    def _read(self, start: int, size: int) -> bytes:
        return os.pread(self._file.fileno(), size, start)
