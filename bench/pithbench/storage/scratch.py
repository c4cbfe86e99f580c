"""Temporary databases, for what is too large to hold in memory."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import contextmanager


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
