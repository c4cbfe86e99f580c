"""Fit a table into 80 columns."""

import io
import re

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

WIDTH = 80
COLUMN_GAP = 2
# Ever tighter: where figures may wrap, and how narrow a column of text may get.
_STAGES = ((" (?=[(])", 20), (" ", 12))
_ZERO_IN_INTERVAL = re.compile(r"(?<=[(–])0(?=\.)")


def lay_out(title: str, grid: list[list[str]], numeric: list[bool], remarks: list[str]) -> str:
    """`grid` starts with its headings. All strings are printable already."""
    buffer = io.StringIO()
    console = Console(file=buffer, width=WIDTH, color_system=None, force_jupyter=False)
    console.print(Text(title))
    if grid:
        columns = [
            [_ZERO_IN_INTERVAL.sub("", cell) for cell in column] if is_numeric else list(column)
            for column, is_numeric in zip(zip(*grid, strict=True), numeric, strict=True)
        ]
        widths = fitted_widths(columns, numeric)
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
        for (name, *_), width, is_numeric in zip(columns, widths, numeric, strict=True):
            justify: JustifyMethod = "right" if is_numeric else "left"
            table.add_column(Text(name), width=width, justify=justify, overflow="fold")
        for row in list(zip(*columns, strict=True))[1:]:
            table.add_row(*map(_folded, row, widths))
        console.width = sum(widths) + COLUMN_GAP * len(widths) - 1
        console.print(table)
        console.width = WIDTH
    for remark in remarks:
        console.print(Text(remark))
    return re.sub(r"(?m)( +|(?<=─)─)$", "", buffer.getvalue())


def fitted_widths(columns: list[list[str]], numeric: list[bool]) -> list[int]:
    """The columns' widths in characters, such that they add up to a line."""
    widths = [max(map(cell_len, column)) for column in columns]
    room = WIDTH - COLUMN_GAP * (len(widths) - 1)
    texts = [index for index, is_numeric in enumerate(numeric) if not is_numeric]
    for breaks, narrowest in _STAGES:
        if sum(widths) <= room:
            break
        for index, (name, *cells) in enumerate(columns):
            if numeric[index]:
                parts = [part for cell in cells for part in re.split(breaks, cell)]
                widths[index] = max(map(cell_len, [*name.split(" "), *parts]))
            else:
                widths[index] = min(widths[index], room)
        while sum(widths) > room and any(widths[index] > narrowest for index in texts):
            widths[max(texts, key=widths.__getitem__)] -= 1
    return widths


def _folded(cell: str, width: int) -> Text:
    """A SPEC that is too long reads best with an option on each line."""
    return Text(re.sub(r",(?=\w+=)", ",\n", cell) if cell_len(cell) > width else cell)
