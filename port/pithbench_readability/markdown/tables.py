"""Fit a table to what pipes can express: one header row, and a cell in every column."""

from dataclasses import dataclass
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.source import is_inside

# Spans and short rows are filled with empty cells, at most this many for each real one.
_MAX_FILLERS_PER_CELL: Final = 20
_MAX_SPAN_DIGITS: Final = 4
_LAYOUT_SIGNS: Final = "table, pre, h1, h2"
# In a table inside another, a longer cell is a column of the page.
_MAX_INNER_CELL: Final = 300


@dataclass(frozen=True)
class Grid:
    """None stands where a span covers a place, or a row ends early."""

    captions: list[LexborNode]
    rows: list[list[LexborNode | None]]


def read_grid(table: LexborNode) -> Grid | None:
    """None for a table that only lays out the page, and whose cells are better read as blocks."""
    if table.attrs.get("role") in ("presentation", "none"):
        return None
    parts = list(table.iter())
    sections = [part for tag in ("thead", "tbody", "tfoot") for part in parts if part.tag == tag]
    rows = [
        [cell for cell in row.iter() if cell.tag in ("td", "th")]
        for section in sections
        for row in section.iter()
        if row.tag == "tr"
    ]
    if _is_layout(table, rows):
        return None
    places = _place(rows)
    return Grid([part for part in parts if part.tag == "caption"], places) if places else None


def _is_layout(table: LexborNode, rows: list[list[LexborNode]]) -> bool:
    cells = [cell for row in rows for cell in row]
    if any(cell.tag == "th" for cell in cells):
        # Tables that are set side by side may have their titles above them.
        return len(rows) <= 2 and any(cell.css_first("table") for cell in cells)
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return True
    if any(cell.css_first(_LAYOUT_SIGNS) for cell in cells):
        return True
    return is_inside(table, "td") and any(len(one.text()) > _MAX_INNER_CELL for one in cells)


def _place(rows: list[list[LexborNode]]) -> list[list[LexborNode | None]]:
    widest = _MAX_FILLERS_PER_CELL * sum(map(len, rows)) // len(rows) + 1
    placed: list[list[LexborNode | None]] = []
    covered_until: dict[int, int] = {}
    for number, cells in enumerate(rows):
        row: list[LexborNode | None] = []
        for cell in cells:
            while covered_until.get(len(row), 0) > number:
                row.append(None)
            attrs = cell.attributes
            columns = max(1, min(_span(attrs.get("colspan")), widest - len(row)))
            if (height := _span(attrs.get("rowspan"))) > 1:
                for column in range(len(row), len(row) + columns):
                    covered_until[column] = number + height
            row += [cell, *[None] * (columns - 1)]
        if len(row) > widest:
            return []
        if cells:
            placed.append(row)
    # A span past the last real column adds none.
    width = 1 + max(index for row in placed for index, cell in enumerate(row) if cell is not None)
    return [row[:width] + [None] * (width - len(row)) for row in placed]


def _span(value: str | None) -> int:
    digits = (value or "").strip()[:_MAX_SPAN_DIGITS]
    return int(digits) if digits.isdecimal() else 1
