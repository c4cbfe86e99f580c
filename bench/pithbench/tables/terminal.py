"""Fit a table into the width of a terminal."""

import io
import re

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table as Grid
from rich.text import Text

from pithbench.tables import escape
from pithbench.tables.table import Table

WIDTH = 80
COLUMN_GAP = 2
# Tried in turn until a table fits: where figures may wrap, and the least width of a text column.
_STAGES = ((" (?=[(])", 20), (" ", 12))
_OPTION_START = re.compile(r"(?<=,)(?=\w+=)")
# A word as `shlex` quotes it, with the flag before it.
_ARGUMENT = re.compile(r"""(?:-[\w-]+ (?!-))?(?:'[^']*'|"'"|[^ '"])+""")
_ZERO_IN_INTERVAL = re.compile(r"(?<=[(–])0(?=\.)")


def text_table(table: Table, line: int = WIDTH) -> str:
    """Code is never wrapped, so that a command can be copied whole."""
    buffer = io.StringIO()
    console = Console(file=buffer, width=line, color_system=None, force_jupyter=False)
    if table.title:
        console.print(Text(escape.terminal(table.title)))
    if table.rows:
        numeric = [table.is_numeric(index) for index in range(len(table.columns))]
        plain = zip(*escape.grid(table, escape.terminal), strict=True)
        columns = [
            [_ZERO_IN_INTERVAL.sub("", cell) for cell in column] if is_numeric else list(column)
            for column, is_numeric in zip(plain, numeric, strict=True)
        ]
        widths = fitted_widths(columns, numeric, line)
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
        for (name, *_), width, is_numeric in zip(columns, widths, numeric, strict=True):
            justify: JustifyMethod = "right" if is_numeric else "left"
            grid.add_column(Text(name), width=width, justify=justify, overflow="fold")
        for row in list(zip(*columns, strict=True))[1:]:
            grid.add_row(*map(_folded, row, widths))
        console.width = sum(widths) + COLUMN_GAP * len(widths) - 1
        console.print(grid)
        console.width = line
    for note in table.notes:
        console.print(Text(escape.terminal(note)))
    buffer.writelines(f"{code}\n" for code in escape.code_lines(table))
    return re.sub(r"(?m)( +|(?<=─)─)$", "", buffer.getvalue())


def fold_command(command: str, line: int = WIDTH) -> str:
    """Break a long command between its arguments, as a shell allows."""
    lines: list[str] = []
    for part in _ARGUMENT.findall(command):
        if lines and cell_len(f"{lines[-1]} {part} \\") <= line:
            lines[-1] += f" {part}"
        else:
            lines.append("  " * bool(lines) + part)
    return " \\\n".join(lines) if " ".join(map(str.strip, lines)) == command else command


def fitted_widths(columns: list[list[str]], numeric: list[bool], line: int = WIDTH) -> list[int]:
    """The columns' widths in characters, such that they add up to a line."""
    widths = [max(map(cell_len, column)) for column in columns]
    room = line - COLUMN_GAP * (len(widths) - 1)
    texts = [index for index, is_numeric in enumerate(numeric) if not is_numeric]
    # A few long SPECs should fold before every figure does.
    folded = [
        max(cell_len(part) for cell in column for part in _OPTION_START.split(cell))
        for column in columns
    ]
    if sum(folded) <= room < sum(widths):
        return folded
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
    return Text(_OPTION_START.sub("\n", cell) if cell_len(cell) > width else cell)
