"""The rows of a Parquet file."""

from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any

from pithbench_corpora import files
from pithbench_corpora.own.tables.columns import RawRow, Schema
from pithbench_corpora.page import CorpusError

_BATCH_ROWS = 16
_BUFFER_BYTES = 1 << 20

Rows = Generator[RawRow, None, None]
# A group of rows can only be read from its start, and pandas puts a whole file into one. So the
# reader of one range is kept for the next: what it reads, the rows that it has passed, and itself.
_paused: list[tuple[object, int, Rows]] = []


def rows(path: files.Readable, schema: Schema, start: int = 0) -> Rows:
    """The rows from the one with index `start`. Only the columns that we know are read."""
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError as error:
        raise CorpusError(
            f"{path} is Parquet, which needs the extra `parquet`; install pithbench[parquet]"
        ) from error
    # Looked up now: a paused reader may be closed at exit, when the modules are already gone.
    errors = (*files.READ_ERRORS, pyarrow.ArrowException, UnicodeError)
    try:
        with _open(path) as source:
            table = ParquetFile(source, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            present = table.schema_arrow.names
            if schema.lacks(present):
                raise schema.refusal(str(path), present)
            wanted = list(dict.fromkeys(schema.match(present).values()))
            first = 0
            for group in range(table.num_row_groups):
                size = table.metadata.row_group(group).num_rows
                if first + size > start:
                    skip = max(start - first, 0)
                    for number, cells in enumerate(_group(table, group, wanted, skip), skip + 1):
                        yield RawRow("row", first + number, cells)
                first += size
    except errors as error:
        raise CorpusError(files.cannot_read(path, error)) from error


def row_range(path: Path, schema: Schema, start: int, stop: int) -> Iterator[RawRow]:
    status = path.stat()
    key = (path, status.st_size, status.st_mtime_ns, schema)
    try:
        known, passed, reader = _paused.pop()
    except IndexError:
        known = None
    if known != key or not _group_start(path, start) <= passed <= start:
        passed, reader = start, rows(path, schema, start)
    yield from islice(reader, start - passed, stop - passed)
    _paused.append((key, stop, reader))


def _group_start(path: Path, row: int) -> int:
    from pyarrow.parquet import read_metadata

    metadata, first = read_metadata(path), 0
    for group in range(metadata.num_row_groups):
        if first + (size := metadata.row_group(group).num_rows) > row:
            break
        first += size
    return first


def _open(path: files.Readable) -> AbstractContextManager[object]:
    """PyArrow reads a file on disk itself, so that none of its threads calls Python at exit."""
    return nullcontext(path) if isinstance(path, Path) else path.open("rb")


def _group(table: Any, group: int, wanted: list[str], skip: int) -> Iterator[dict[str, Any] | None]:
    about = table.metadata.row_group(group)
    if about.total_byte_size > about.num_rows * files.MAX_ROW_CHARS:
        yield from [None] * (about.num_rows - skip)
        return
    for batch in table.iter_batches(_BATCH_ROWS, [group], wanted, use_threads=False):
        yield from batch.slice(min(skip, len(batch))).to_pylist()
        skip = max(skip - len(batch), 0)
