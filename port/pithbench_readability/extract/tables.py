"""Tell tables of data from tables that only lay out the page."""

import re
from collections.abc import Sequence
from typing import Final

from ..dom.jstext import SPACE
from ..dom.tree import Element, holders

_DATA_TAGS: Final = frozenset({"col", "colgroup", "tfoot", "thead", "th"})
_MANY_ROWS: Final = 10
_MANY_COLUMNS: Final = 5
_MANY_CELLS: Final = 11

_LEADING_INTEGER: Final = re.compile(f"{SPACE}*([+-]?[0-9]+)")


def data_tables(elements: Sequence[Element]) -> list[Element]:
    """The tables of data among an article's elements."""
    tables = [element for element in elements if element.tag == "table"]
    captions = holders(element for element in elements if element.tag == "caption")
    with_headers = holders(element for element in elements if element.tag in _DATA_TAGS)
    with_tables = holders(tables)

    def holds_data(table: Element) -> bool:
        if table.attrs.get("role") == "presentation" or table.attrs.get("datatable") == "0":
            return False
        if table.attrs.get("summary") or table in with_headers:
            return True
        if table in captions and captions[table].nodes():
            return True
        return table not in with_tables and _is_grid(table)

    return list(filter(holds_data, tables))


def _is_grid(table: Element) -> bool:
    rows = columns = width = 0.0
    for element in table.descendants():
        if element.tag == "tr":
            rows += _span(element, "rowspan")
            columns, width = max(columns, width), 0.0
        elif element.tag == "td":
            width += _span(element, "colspan")
    columns = max(columns, width)
    if 1 in (rows, columns):
        return False
    return rows >= _MANY_ROWS or columns >= _MANY_COLUMNS or rows * columns >= _MANY_CELLS


def _span(element: Element, attribute: str) -> float:
    value = element.attrs.get(attribute)
    match = _LEADING_INTEGER.match(value) if value else None
    return (float(match[1]) if match else 0) or 1
