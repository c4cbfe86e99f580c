"""The rows of JSON Lines, of a JSON array, or of a table that is one JSON object."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, count, islice, zip_longest
from typing import Any, TextIO

from pithbench_corpora import files
from pithbench_corpora.own.json_stream import CHUNK_CHARS, DECODER, JsonStream, invalid
from pithbench_corpora.own.names import Kind, split
from pithbench_corpora.own.tables.columns import RawRow, Schema
from pithbench_corpora.page import CorpusError

# A table that is one object has to be held in memory whole.
MAX_OBJECT_CHARS = 500_000_000
MAX_OBJECT_CELLS = 5_000_000
_SOURCE_KEY = re.compile(r'(?<!\\)"(html|file)"\s*:')
_ONE_A_LINE = "write one JSON object on each line, or an array of objects"


def rows(path: files.Readable, schema: Schema) -> Iterator[RawRow]:
    with files.open_text(path) as file:
        start = file.read(CHUNK_CHARS).lstrip()
        if start.startswith("{") and "\n" not in start and split(path).kind is Kind.JSON:
            start += file.readline(files.MAX_ROW_CHARS)
    first_line = start.partition("\n")[0].rstrip()
    is_line = first_line.endswith("}") and len(first_line) < files.MAX_ROW_CHARS
    is_whole = first_line == "{" or (split(path).kind is Kind.JSON and not is_line)
    read = _whole_objects if start.startswith("{") and is_whole else _line_objects
    is_array = start.startswith("[")
    del start, first_line
    with files.open_text(path) as file:
        yield from _items(file, str(path)) if is_array else _by_row(read(file, str(path)), schema)


def is_index(path: files.Readable) -> bool:
    """Whether the first line is meant as a page. A folder may also hold logs or predictions."""
    with files.open_text(path) as file:
        _, line = next(_lines(file), (0, ""))
    return _SOURCE_KEY.search(line) is not None


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """The numbered lines that are not blank. Of one over the limit, only the start is kept."""
    for number, line in enumerate(iter(partial(file.readline, files.MAX_ROW_CHARS + 1), ""), 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = file.readline(CHUNK_CHARS)
        # Joining files with `cat` leaves their BOMs at the start of lines.
        if (content := line.removeprefix("\ufeff")) and not content.isspace():
            yield number, content


def _line_objects(file: TextIO, name: str) -> Iterator[RawRow]:
    for number, line in _lines(file):
        where = f"{name}, line {number}"
        if len(line) > files.MAX_ROW_CHARS:
            yield RawRow("line", number, None)
            continue
        if files.is_undecoded(line):
            raise CorpusError(f"{where} {files.NOT_UNICODE}")
        try:
            value = DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            raise invalid(where, error, _ONE_A_LINE) from error
        yield RawRow("line", number, _object(value, where))


def _items(file: TextIO, name: str) -> Iterator[RawRow]:
    stream = JsonStream(file, _ONE_A_LINE)
    for number in stream.items():
        where = f"{name}, item {number}"
        if (value := stream.value(where)) is not None:
            yield RawRow("item", number, _object(value, where))
    if stream.peek():
        raise CorpusError(f"{name} goes on after its array; {_ONE_A_LINE}")


def _whole_objects(file: TextIO, name: str) -> Iterator[RawRow]:
    """Objects of many lines. One may be a whole table, so the size limit holds for each cell."""
    stream = JsonStream(file, _ONE_A_LINE)

    def read(where: str, depth: int, cells: Iterator[int]) -> object:
        if stream.passed > MAX_OBJECT_CHARS or next(cells) > MAX_OBJECT_CELLS:
            raise CorpusError(
                f"{where} is over the limit of {MAX_OBJECT_CHARS:,} characters or "
                f"{MAX_OBJECT_CELLS:,} cells; {_ONE_A_LINE}"
            )
        if depth and stream.peek() == "{":
            return {key: read(where, depth - 1, cells) for key in stream.keys(where)}
        if depth and stream.peek() == "[":
            return [read(where, depth - 1, cells) for _ in stream.items()]
        return stream.value(where)

    for number, _ in enumerate(iter(stream.peek, ""), 1):
        where, stream.passed = f"{name}, object {number}", 0
        yield RawRow("object", number, _object(read(where, 2, count()), where))


def _by_row(objects: Iterator[RawRow], schema: Schema) -> Iterator[RawRow]:
    """The objects are the rows, unless there is only one and it holds a table."""
    head = list(islice(objects, 1))
    table = _table_in(head[0].cells, schema) if head and head[0].cells else None
    if table is not None:
        head += islice(objects, 1)
    if table is not None and len(head) == 1:
        return (RawRow("row", number, cells) for number, cells in enumerate(table, 1))
    return chain(head, objects)


def _table_in(whole: Mapping[str, Any], schema: Schema) -> Iterable[Mapping[str, object]] | None:
    """The rows of each form that pandas writes. Its default is {column: {row's label: value}}."""
    kinds = set(map(type, whole.values()))
    if not schema.lacks(whole):
        if kinds == {dict}:
            labels = dict.fromkeys(chain(*whole.values()))
            return ({name: whole[name].get(label) for name in whole} for label in labels)
        if kinds == {list}:
            return (dict(zip(whole, row, strict=True)) for row in zip_longest(*whole.values()))
        return None
    match whole:
        case {"columns": list(names), "data": list(data)} if set(map(type, data)) == {list}:
            return (dict(zip(map(str, names), row, strict=False)) for row in data)
        case {"data": list(data)} if set(map(type, data)) == {dict}:
            return data
    is_by_row = kinds == {dict} and not schema.lacks(next(iter(whole.values())))
    return whole.values() if is_by_row else None


def _object(value: object, where: str) -> dict[str, object]:
    if not isinstance(value, dict):
        raise CorpusError(f"{where} is not an object; {_ONE_A_LINE}")
    return value
