"""Cut WARC and Parquet files into shards, which other machines read for themselves."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from pithbench_corpora.own import warc
from pithbench_corpora.own.ids import Claim, Ids, Namer, Settled
from pithbench_corpora.own.tables import Table, parquet_rows
from pithbench_corpora.own.tables.columns import RawRow
from pithbench_corpora.own.warc.records import Entrances
from pithbench_corpora.page import Page, Shard, Skipped

# Each shard costs the main process some milliseconds, so tiny pages go in large ones.
SHARD_PAGES = 512
SHARD_BYTES = 8_000_000


class _Noting:
    """Gives ids as the whole scan does, and notes those that a shard alone could not know."""

    def __init__(self, ids: Namer) -> None:
        self._ids = ids
        self._changed: dict[str, str] = {}

    def claim(self, page_id: str, where: str, kind: Claim = Claim.CHOSEN) -> str:
        if (given := self._ids.claim(page_id, where, kind)) != page_id:
            self._changed[where] = given
        return given

    def settle(self) -> Settled:
        """What was noted so far. The last note is kept, as it may belong to the next shard."""
        noted = self._changed
        self._changed = dict(islice(reversed(noted.items()), 1))
        return Settled(noted)


def can_enter(path: Path) -> bool:
    """A WARC file that was compressed as a whole can only be read from its start."""
    offsets = [offset for offset, _ in islice(warc.scan_from(path, Ids()), 1, 2) if offset]
    return all(Entrances(path).at(offset) is not None for offset in offsets)


def of_warc(path: Path, ids: Namer) -> Iterator[Shard]:
    noting, entrances = _Noting(ids), Entrances(path)
    entrance, first, first_offset, pages = 0, 1, 0, 0
    for number, (offset, item) in enumerate(warc.scan_from(path, noting), 1):
        is_full = offset and (pages >= SHARD_PAGES or offset - first_offset >= SHARD_BYTES)
        if offset and is_full and (following := entrances.at(offset)) is not None:
            yield partial(_read_warc, path, noting.settle(), entrance, first, number - first)
            entrance, first, first_offset, pages = following, number, offset, 0
        pages += isinstance(item, Page)
    yield partial(_read_warc, path, noting.settle(), entrance, first, None)


def of_parquet(table: Table, ids: Namer) -> Iterator[Shard]:
    noting = _Noting(ids)
    start = stop = size = 0

    def measured() -> Iterator[RawRow]:
        nonlocal size
        for row in table.checked_rows():
            cells = (row.cells or {}).values()
            size += sum(len(cell) for cell in cells if isinstance(cell, str | bytes))
            yield row

    for stop, _ in enumerate(table.scan_rows(measured(), noting), 1):
        if stop - start == SHARD_PAGES or size >= SHARD_BYTES:
            yield partial(_read_parquet, table, noting.settle(), start, stop)
            start, size = stop, 0
    if stop > start:
        yield partial(_read_parquet, table, noting.settle(), start, stop)


def _read_warc(
    path: Path, ids: Settled, entrance: int, first: int, records: int | None
) -> Iterator[Page | Skipped]:
    return (item for _, item in islice(warc.scan_from(path, ids, entrance, first), records))


def _read_parquet(table: Table, ids: Settled, start: int, stop: int) -> Iterator[Page | Skipped]:
    assert isinstance(table.path, Path)
    rows = parquet_rows.row_range(table.path, table.schema, start, stop)
    for items in table.scan_rows(rows, ids, start):
        yield from items
