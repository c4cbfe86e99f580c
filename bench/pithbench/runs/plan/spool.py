"""A temporary copy of a run's pages, so that each pass need not search the corpus for them."""

import pickle
import sqlite3
from collections.abc import Iterator

import cloudpickle

from pithbench.storage.scratch import filling
from pithbench_corpora import Page

MOST_BYTES = 256 << 20


class Spool:
    """`is_whole` turns False if the pages are too large in all, or cannot be pickled or written."""

    def __init__(self) -> None:
        self.is_whole = True
        self._bytes = 0
        with filling(self, "the pages") as self._database:
            self._database.execute("CREATE TABLE pages (page BLOB)")

    def add(self, page: Page) -> None:
        if self.is_whole:
            try:
                pickled = cloudpickle.dumps(page)
                self._database.execute("INSERT INTO pages VALUES (?)", [pickled])
                self._bytes += len(pickled)
                self.is_whole = self._bytes <= MOST_BYTES
            except (pickle.PicklingError, TypeError, sqlite3.Error):
                self.is_whole = False
            if not self.is_whole:
                self._database.close()

    def __iter__(self) -> Iterator[Page]:
        for (pickled,) in self._database.execute("SELECT page FROM pages ORDER BY rowid"):
            yield pickle.loads(pickled)
