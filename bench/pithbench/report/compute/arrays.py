"""Named arrays with an entry for each page. They are on disk, so that memory stays flat."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pithbench.storage.scratch import filling

Key = tuple[str, ...]
Entry = tuple[int, Mapping[Key, Any]]

_PAGES_AT_ONCE = 1024
_CACHE_KB = 256


class PageArrays:
    """`entries` give each page's position and values: a text, a number or a row of numbers.

    A key's first item names its group. Where a page lacks a key, its array has "" or NaN.
    """

    def __init__(self, size: int, entries: Iterable[Entry]) -> None:
        self._size = size
        self._parts: defaultdict[Key, list[tuple[int, np.dtype[Any], tuple[int, ...]]]]
        self._parts = defaultdict(list)
        rest = iter(entries)
        with filling(self, "the pages' figures") as self._database:
            self._database.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
            self._database.execute("CREATE TABLE parts (positions BLOB, data BLOB)")
            while batch := list(islice(rest, _PAGES_AT_ONCE)):
                self._store(batch)

    def _store(self, batch: list[Entry]) -> None:
        by_key: defaultdict[Key, dict[int, Any]] = defaultdict(dict)
        for position, values in batch:
            for key, value in values.items():
                by_key[key][position] = value
        for key, found in by_key.items():
            data = np.array(list(found.values()))
            blobs = np.fromiter(found, np.intp).tobytes(), data.tobytes()
            row = self._database.execute("INSERT INTO parts VALUES (?, ?)", blobs).lastrowid
            self._parts[key].append((row or 0, data.dtype, data.shape))

    def __contains__(self, key: Key) -> bool:
        return key in self._parts

    def read(self, *key: str) -> NDArray[Any]:
        """This reads the whole array from disk, so call it before a loop over pages, not in it."""
        if key not in self:
            raise KeyError(key[-1])
        parts = self._parts[key]
        kind, shape = np.result_type(*{kind for _, kind, _ in parts}), parts[0][2]
        is_text = kind.kind in "SU"
        array = np.zeros(self._size, kind) if is_text else np.full((self._size, *shape[1:]), np.nan)
        for row, kind, shape in parts:
            query = "SELECT positions, data FROM parts WHERE rowid = ?"
            positions, data = self._database.execute(query, (row,)).fetchone()
            array[np.frombuffer(positions, np.intp)] = np.frombuffer(data, kind).reshape(shape)
        return array

    def group(self, name: str, order: Iterable[str] | None = None) -> "ArrayGroup":
        """The arrays under `name`, by the second item of their keys."""
        names = [key[1] for key in self._parts if key[0] == name]
        return ArrayGroup(self, name, names if order is None else [n for n in order if n in names])


class ArrayGroup(Mapping[str, NDArray[np.float64]]):
    def __init__(self, arrays: PageArrays, name: str, keys: list[str]) -> None:
        self._arrays, self._name, self._keys = arrays, name, keys

    def __getitem__(self, key: str) -> NDArray[np.float64]:
        return self._arrays.read(self._name, key)

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
