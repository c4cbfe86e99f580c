"""Cut WARC and Parquet files into shards, which other machines read for themselves."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from pithbench_corpora.own import warc
from pithbench_corpora.own.ids import ClaimId, Ids, IfTaken
from pithbench_corpora.own.tables import PageTable, parquet_rows
from pithbench_corpora.own.tables.columns import RawRow
from pithbench_corpora.own.warc.records import SeekPoints
from pithbench_corpora.page import Page, Shard, Skipped

# Each shard costs the main process some milliseconds, so tiny pages go in large ones.
SHARD_PAGES = 512
SHARD_BYTES = 8_000_000


class _Renames:
    """Records the ids that the whole scan changes, as in "URL (2)", which no shard can know."""

    def __init__(self, claim: ClaimId) -> None:
        self._claim = claim
        self._by_place: dict[str, str] = {}

    def claim(self, wanted: str, where: str, rule: IfTaken) -> str:
        if (given := self._claim(wanted, where, rule)) != wanted:
            self._by_place[where] = given
        return given

    def for_shard(self) -> ClaimId:
        """Replays the renames so far. The last is kept, as its page may open the next shard."""
        so_far = self._by_place
        self._by_place = dict(islice(reversed(so_far.items()), 1))
        return partial(_replay, so_far)


def _replay(by_place: dict[str, str], wanted: str, where: str, rule: IfTaken) -> str:
    return by_place.get(where, wanted)


def can_seek(path: Path) -> bool:
    """A WARC file that was compressed as a whole can only be read from its start."""
    offsets = [offset for offset, _ in islice(warc.scan_from(path, Ids().claim), 1, 2) if offset]
    return all(SeekPoints(path).at(offset) is not None for offset in offsets)


def of_warc(path: Path, claim: ClaimId) -> Iterator[Shard]:
    renames, seek_points = _Renames(claim), SeekPoints(path)
    seek_point, first, first_offset, pages = 0, 1, 0, 0
    for number, (offset, item) in enumerate(warc.scan_from(path, renames.claim), 1):
        is_full = offset and (pages >= SHARD_PAGES or offset - first_offset >= SHARD_BYTES)
        if offset and is_full and (following := seek_points.at(offset)) is not None:
            yield partial(_read_warc, path, renames.for_shard(), seek_point, first, number - first)
            seek_point, first, first_offset, pages = following, number, offset, 0
        pages += isinstance(item, Page)
    yield partial(_read_warc, path, renames.for_shard(), seek_point, first, None)


def of_parquet(table: PageTable, claim: ClaimId) -> Iterator[Shard]:
    renames = _Renames(claim)
    start = stop = size = 0

    def measured() -> Iterator[RawRow]:
        nonlocal size
        for row in table.checked_rows():
            cells = (row.cells or {}).values()
            size += sum(len(cell) for cell in cells if isinstance(cell, str | bytes))
            yield row

    for stop, _ in enumerate(table.scan_rows(measured(), renames.claim), 1):
        if stop - start == SHARD_PAGES or size >= SHARD_BYTES:
            yield partial(_read_parquet, table, renames.for_shard(), start, stop)
            start, size = stop, 0
    if stop > start:
        yield partial(_read_parquet, table, renames.for_shard(), start, stop)


def _read_warc(
    path: Path, claim: ClaimId, seek_point: int, first: int, records: int | None
) -> Iterator[Page | Skipped]:
    return (item for _, item in islice(warc.scan_from(path, claim, seek_point, first), records))


def _read_parquet(
    table: PageTable, claim: ClaimId, start: int, stop: int
) -> Iterator[Page | Skipped]:
    assert isinstance(table.path, Path)
    rows = parquet_rows.row_range(table.path, table.schema, start, stop)
    for items in table.scan_rows(rows, claim, start):
        yield from items
