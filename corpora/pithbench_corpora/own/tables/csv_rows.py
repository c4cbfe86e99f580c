"""The rows of a CSV file, as spreadsheets and data frames write it."""

import ast
import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TextIO

from pithbench_corpora import files
from pithbench_corpora.own.tables.columns import RawRow, Schema
from pithbench_corpora.page import CorpusError

DELIMITERS = ",;\t|"
# Titles, comments and Excel's "sep=;" may stand above the header.
MAX_LINES_ABOVE = 30
_MAX_HEADER_CHARS = 100_000
_MAX_LITERAL_CHARS = 100_000
_MISSING = frozenset(["", "nan", "na", "n/a", "#n/a", "<na>", "null", "none", "\\n"])
_LITERALS = ("with", "without", "tags", "author", "markdown_with", "markdown_without", "meta")
_TRUTH = dict.fromkeys(["true", "yes", "1"], True) | dict.fromkeys(["false", "no", "0"], False)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_UNDECODED = re.compile("[\udc80-\udcff]")


def rows(path: files.Readable, schema: Schema) -> Iterator[RawRow]:
    csv.field_size_limit(max(csv.field_size_limit(), files.MAX_ROW_CHARS))
    with files.open_text(path, legacy=True) as file:
        lines = _Lines(file, str(path))
        header, delimiter = _header(lines, schema)
        names = schema.match(header)
        if twice := [name for name in names.values() if header.count(name) > 1]:
            raise CorpusError(f'{path} has two columns named "{twice[0]}"; rename one of them')
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        while (cells := _next_cells(reader, lines)) is not None:
            if any(map(str.strip, cells[len(header) :])):
                raise CorpusError(
                    f"{lines.where} has {len(cells)} cells, and the header {len(header)}; "
                    f"put quotes around each cell that holds {delimiter!r}"
                )
            # Files that were joined repeat their header, perhaps after a BOM.
            if any(map(str.strip, cells)) and [cells[0].lstrip("\ufeff"), *cells[1:]] != header:
                found = dict(zip(header, cells, strict=False))
                values = {name: _value(ours, found.get(name, "")) for ours, name in names.items()}
                if values.get(names.get("question", "")) and (answer := names.get("answer")):
                    # "None" or "NaN" may well answer a question, such as "What is the default?"
                    values[answer] = found.get(answer)
                yield RawRow("line", lines.row_start, dict.fromkeys(header) | values)


class _Lines:
    """A file's lines, checked as they pass. A row may have many."""

    def __init__(self, file: TextIO, name: str) -> None:
        self._file, self.name = file, name
        self._number = self._row_chars = 0
        self.row_start = 1

    @property
    def where(self) -> str:
        return f"{self.name}, line {self.row_start}"

    def begin_row(self) -> None:
        self.row_start, self._row_chars = self._number + 1, 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if not (line := self._file.readline(files.MAX_ROW_CHARS + 1)):
            raise StopIteration
        self._number += 1
        self._row_chars += len(line)
        if self._row_chars > files.MAX_ROW_CHARS:
            raise CorpusError(
                f"{self.where} leaves a quote open, or is over the size limit of "
                f"{files.MAX_ROW_CHARS:,} characters; correct or remove the row"
            )
        if not line.isascii() and _UNDECODED.search(line):
            raise CorpusError(f"{self.name}, line {self._number} {files.NOT_UNICODE}")
        return line


def _header(lines: _Lines, schema: Schema) -> tuple[list[str], str]:
    """The first line that names the needed columns, and the delimiter with which it does."""
    widest: list[str] = []
    for line in islice(lines, MAX_LINES_ABOVE):
        splits = {
            delimiter: next(
                csv.reader([line[:_MAX_HEADER_CHARS]], delimiter=delimiter, skipinitialspace=True)
            )
            for delimiter in DELIMITERS
        }
        for delimiter, names in splits.items():
            if not schema.lacks(names):
                return names, delimiter
        if len(widest) < 2:
            widest = max([widest, *splits.values()], key=len)
    if not widest:
        raise CorpusError(f"{lines.name} is empty; write a header, then its rows")
    raise schema.refusal(lines.name, widest)


def _next_cells(reader: Iterator[list[str]], lines: _Lines) -> list[str] | None:
    lines.begin_row()
    try:
        return next(reader, None)
    except csv.Error as error:
        raise CorpusError(
            f"{lines.where} is not valid CSV ({error}); close its quotes, "
            "and double each quote within a cell"
        ) from error


def _value(column: str, cell: str) -> object:
    """CSV has only text. This gives the value that JSON would hold."""
    word = cell.strip()
    if not word or (column != "id" and len(word) < 5 and word.lower() in _MISSING):
        return None
    if column == "draft":
        return _TRUTH.get(word.lower(), word)
    if column in _LITERALS and word.startswith(("[", "{")) and len(word) <= _MAX_LITERAL_CHARS:
        # pandas writes a list as Python spells it, and a NumPy array the same without commas.
        if not _QUOTED.sub("", word[1:-1]).strip() and word.startswith("[") and word.endswith("]"):
            word = f"[{', '.join(_QUOTED.findall(word))}]"
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(word)
    return cell
