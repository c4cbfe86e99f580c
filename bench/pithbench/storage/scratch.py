"""Temporary databases and files, for what is too large to hold in memory."""

import os
import pickle
import sqlite3
import tempfile
import weakref
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def filling(owner: object, contents: str) -> Iterator[sqlite3.Connection]:
    """A new database that lasts as long as `owner`. `contents` names it if it cannot be filled."""
    # With no name, SQLite keeps a small cache, and the rest in a file that it deletes.
    database = sqlite3.connect("", check_same_thread=False)
    weakref.finalize(owner, database.close)
    try:
        yield database
    except sqlite3.OperationalError as error:
        raise OSError(f"{contents} cannot be written to TMPDIR ({error})") from None


class DiskMap:
    """Values that wait in a temporary file, by their keys. The file lasts as long as this."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._offsets: dict[Hashable, int] = {}
        weakref.finalize(self, self._file.close)

    def __setitem__(self, key: Hashable, value: object) -> None:
        self._offsets[key] = self._file.seek(0, os.SEEK_END)
        pickle.dump(value, self._file)

    def __getitem__(self, key: Hashable) -> Any:
        self._file.seek(self._offsets[key])
        return pickle.load(self._file)
