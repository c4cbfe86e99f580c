"""The rows of JSON Lines, of a JSON array, or of a JSON object of columns."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import TextIO

from pithbench_corpora import files
from pithbench_corpora.own.tables.columns import Columns, RawRow, has_page
from pithbench_corpora.page import CorpusError

_CHUNK_CHARS = 1 << 16
_SOURCE_KEY = re.compile(r'(?<!\\)"(html|file)"\s*:')
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)
_ONE_A_LINE = "write one JSON object on each line, or an array of objects"


def rows(path: files.Readable, columns: Columns) -> Iterator[RawRow]:
    with files.open_text(path) as file:
        is_array = file.read(_CHUNK_CHARS).lstrip().startswith("[")
    with files.open_text(path) as file:
        yield from (
            _items(file, str(path)) if is_array else _by_row(_objects(file, str(path)), columns)
        )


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
            rest = file.readline(_CHUNK_CHARS)
        # Joining files with `cat` leaves their BOMs at the start of lines.
        if (content := line.removeprefix("\ufeff")) and not content.isspace():
            yield number, content


def _objects(file: TextIO, name: str) -> Iterator[RawRow]:
    for number, line in _lines(file):
        where = f"{name}, line {number}"
        if len(line) > files.MAX_ROW_CHARS:
            yield RawRow("line", number, None)
            continue
        if files.is_undecoded(line):
            raise CorpusError(f"{where} {files.NOT_UNICODE}")
        try:
            value = _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            raise _invalid(where, error) from error
        yield RawRow("line", number, _object(value, where))


def _items(file: TextIO, name: str) -> Iterator[RawRow]:
    """Only the item at hand is in memory. One that does not parse may just need more text."""
    text, start, number = file.read(_CHUNK_CHARS).lstrip(), 1, 1
    while True:
        where = f"{name}, item {number}"
        start = _BETWEEN_ITEMS.match(text, start).end()  # type: ignore[union-attr]
        if text.startswith("]", start):
            if (text[start + 1 :] + file.read(_CHUNK_CHARS)).strip():
                raise CorpusError(f"{name} goes on after its array; {_ONE_A_LINE}")
            return
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            size = len(text) - start
            if size > files.MAX_ROW_CHARS:
                raise CorpusError(
                    f"{where} is not valid JSON, or is over the size limit of "
                    f"{files.MAX_ROW_CHARS:,} characters; correct or remove it"
                ) from error
            if isinstance(error, RecursionError) or not (more := file.read(size + _CHUNK_CHARS)):
                raise _invalid(where, error) from error
            text, start = text[start:] + more, 0
            continue
        if files.is_undecoded(text[start:end]):
            raise CorpusError(f"{where} {files.NOT_UNICODE}")
        if value is not None:
            yield RawRow("item", number, _object(value, where))
        start, number = end, number + 1


def _by_row(objects: Iterator[RawRow], columns: Columns) -> Iterator[RawRow]:
    """By default pandas writes a whole table as one object: {column: {row's label: value}}."""
    head = list(islice(objects, 1))
    cells = (head[0].cells or {}) if head else {}
    table = {name: column for name, column in cells.items() if isinstance(column, dict)}
    if table == cells and has_page(table, columns):
        head += islice(objects, 1)
        if len(head) == 1:
            for number, label in enumerate(dict.fromkeys(chain(*table.values())), 1):
                yield RawRow("row", number, {name: table[name].get(label) for name in table})
            return
    yield from chain(head, objects)


def _invalid(where: str, error: Exception) -> CorpusError:
    cause = getattr(error, "msg", "too deep or too long a value").removesuffix(" at")
    return CorpusError(f"{where} is not valid JSON ({cause}); {_ONE_A_LINE}")


def _object(value: object, where: str) -> dict[str, object]:
    if not isinstance(value, dict):
        raise CorpusError(f"{where} is not an object; {_ONE_A_LINE}")
    return value
