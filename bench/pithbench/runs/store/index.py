"""The records of a corpus's pages, in order. They are on disk, so that memory stays flat."""

import heapq
import json
from collections.abc import Iterable, Iterator
from functools import cached_property

from pithbench.storage.files import Json, fingerprint, json_line, parse_short_lines, sha256
from pithbench.storage.integrity import checksum
from pithbench.storage.scratch import filling

_TABLE = """CREATE TABLE pages (
    position INTEGER PRIMARY KEY, id BLOB UNIQUE, sha256 TEXT, gold TEXT, line TEXT)"""
_CODEC = ("utf-8", "surrogatepass")

ALL_REPEATED_UP_TO = 100
# Thirty pages show a fault that touches a tenth of a corpus, 19 times in 20.
FEWEST_REPEATED = 30


def repeated_count(pages: int) -> int:
    """How many of a corpus's pages test determinism, unless all are asked for."""
    return pages if pages <= ALL_REPEATED_UP_TO else max(FEWEST_REPEATED, pages // 10)


class PageIndex:
    """Any thread may read it, one at a time."""

    def __init__(self, entries: Iterable[Json]) -> None:
        rows = (
            (position, page["id"].encode(*_CODEC), page["sha256"], page["gold"], json_line(page))
            for position, page in enumerate(entries)
        )
        with filling(self, "the list of pages") as self._database:
            self._database.execute(_TABLE)
            added = self._database.executemany("INSERT INTO pages VALUES (?, ?, ?, ?, ?)", rows)
        self._size = max(0, added.rowcount)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Json]:
        return parse_short_lines(map(str.encode, self.lines()))

    def __getitem__(self, position: int) -> Json:
        entry: Json = json.loads(next(self.lines(range(position, position + 1))))
        return entry

    def lines(self, positions: range | None = None) -> Iterator[str]:
        """The records as JSON lines."""
        span = (0, self._size) if positions is None else (positions.start, positions.stop)
        query = "SELECT line FROM pages WHERE position >= ? AND position < ? ORDER BY position"
        for (line,) in self._database.execute(query, span):
            yield line

    def find(self, page_id: str) -> tuple[int, str] | None:
        """A page's position, and the digest of its HTML."""
        query = "SELECT position, sha256 FROM pages WHERE id = ?"
        found: tuple[int, str] | None = self._database.execute(
            query, (page_id.encode(*_CODEC),)
        ).fetchone()
        return found

    def locate(self, records: Iterable[Json]) -> Iterator[tuple[int, Json]]:
        """Each of the pages' records with its position. It is quickest if they come in order."""
        ids = self._database.execute("SELECT position, id FROM pages ORDER BY position")
        for record, (position, expected) in zip(records, ids, strict=True):
            if record["id"].encode(*_CODEC) == expected:
                yield position, record
            elif found := self.find(record["id"]):
                yield found[0], record
            else:
                raise KeyError(record["id"])

    @cached_property
    def repeated(self) -> list[int]:
        """The positions of the pages that test determinism. Their ids alone choose them."""
        rows = self._database.execute("SELECT position, id FROM pages")
        draws = ((sha256(page_id.decode(*_CODEC))[:16], at) for at, page_id in rows)
        return [at for _, at in heapq.nsmallest(repeated_count(self._size), draws)]

    def checksum(self) -> str:
        """The checksum that a file of these records would have."""
        return checksum(line.rstrip().encode() for line in self.lines())

    def fingerprints(self) -> tuple[str, str]:
        """The fingerprints of the pages and of their gold, whatever their order."""
        return self._fingerprint("sha256"), self._fingerprint("gold")

    def _fingerprint(self, column: str) -> str:
        rows = self._database.execute(f"SELECT id, {column} FROM pages ORDER BY id")
        return fingerprint((page_id.decode(*_CODEC), digest) for page_id, digest in rows)
