"""The values of one row, checked."""

import ast
import datetime
import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal

from pithbench_corpora import files
from pithbench_corpora.dates import iso_date
from pithbench_corpora.own.tables.columns import STRICT, Columns, match
from pithbench_corpora.page import CorpusError, Gold, Skipped

# JSON can spell half of a surrogate pair, which no encoding can store.
_SURROGATE = re.compile("[\ud800-\udfff]")
_BYTES_LITERAL = re.compile(r"""b('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")""")
# pandas writes a date as milliseconds since 1970. Smaller numbers are years, days or seconds.
_FEWEST_MS, _MOST_MS = 10**11, 10**13


class CheckedRow:
    """A row under our names for its columns. `left_out` gathers the cells that are of no use."""

    def __init__(self, cells: Mapping[str, object], where: str, columns: Columns) -> None:
        self.where = where
        self.names = match(cells, columns)
        self.left_out: list[Skipped] = []
        self._cells = cells
        self._columns = columns

    def value(self, column: str) -> object:
        value = self._cells[self.names[column]] if column in self.names else None
        # A program that writes bytes where text belongs leaves them as Python prints them.
        if column != "id" and isinstance(value, str) and _BYTES_LITERAL.fullmatch(value):
            with suppress(ValueError, SyntaxError):
                return ast.literal_eval(value)
        return None if _is_missing(value) else value

    def refuse(self, column: str, expected: str) -> None:
        """Stop the run, or leave the cell out if a crawler may have meant something else by it."""
        name = self.names[column]
        is_meant = name == column or column in self._columns or column in ("id", "html")
        if column in STRICT and is_meant:
            raise CorpusError(f'{self.where}: "{name}" must be {expected}; correct or remove it')
        self.left_out.append(Skipped(self.where, f'"{column}" that is not {expected}'))

    def string(self, column: str) -> str | None:
        value = self.value(column)
        if isinstance(value, bytes):
            stored = files.InMemory(f'{self.where}: "{self.names[column]}"', value)
            value = files.read_page_bytes(stored).decode(errors="replace")
        if isinstance(value, str):
            return clean(value).removeprefix("\ufeff")
        if value is not None:
            self.refuse(column, "a string")
        return None

    def strings(self, column: str) -> tuple[str, ...]:
        value = self.value(column)
        values = value if isinstance(value, list) else [] if value is None else [value]
        texts = [each for each in values if isinstance(each, str)]
        if len(texts) < len(values):
            self.refuse(column, "a list of strings")
            return ()
        return tuple(clean(each) for each in texts if each.strip())

    def id(self, column: str = "id") -> str:
        value = self.value(column)
        if isinstance(value, bool | list | dict):
            self.refuse(column, "a string or a number")
        return "" if value is None else scalar(value)

    def is_draft(self) -> bool:
        value = self.value("draft")
        if value not in (True, False, None):
            self.refuse("draft", "true or false")
            return False
        return bool(value)

    def tags(self) -> dict[str, str]:
        value = self.value("tags")
        if isinstance(value, list) and all(isinstance(pair, tuple) for pair in value):
            value = dict(value)  # A map in Parquet.
        if isinstance(value, dict):
            return {
                scalar(tag): scalar(item) for tag, item in value.items() if not _is_missing(item)
            }
        if value is None or value == "":
            return {}
        if not isinstance(value, str | list):
            self.refuse("tags", "an object or a list")
            return {}
        items = value if isinstance(value, list) else [value]
        pairs = (scalar(item).partition("=") for item in items)
        return {tag.strip(): item.strip() or "true" for tag, _, item in pairs}

    def metadata(self) -> Gold:
        return Gold(
            title=(self.string("title") or "").strip() or None,
            author="; ".join(map(str.strip, self.strings("author"))) or None,
            date=self._date(),
            own_metadata=True,
        )

    def _date(self) -> str | None:
        value = self.value("date")
        if isinstance(value, int | float) and _FEWEST_MS <= value < _MOST_MS:
            value = datetime.datetime.fromtimestamp(value / 1000, datetime.UTC)
        text = value.isoformat() if isinstance(value, datetime.date) else scalar(value or "")
        date = iso_date(text)
        if text and not date:
            self.refuse("date", "one sure day, such as 2024-03-09")
        return date


def clean(text: str) -> str:
    return files.unix_lines(_SURROGATE.sub("\ufffd", text))


def scalar(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return clean(value).strip()
    # Data frames write a column of whole numbers as 7.0 once it has a gap.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bool | float | list | dict | None):
        return json.dumps(value, default=str)
    return str(value)


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float | Decimal) and math.isnan(value))
