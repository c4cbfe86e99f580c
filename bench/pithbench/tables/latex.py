"""A table as a LaTeX float with a caption and a label. It needs only `booktabs`."""

import math
import re
from collections.abc import Iterator

from pithbench.tables import escape
from pithbench.tables.table import Table
from pithbench.tables.terminal import COLUMN_GAP, WIDTH, fitted_widths

# A float cannot break, so a table that is taller than a page goes on in another.
LINES_ON_A_PAGE = 46
_BREAK = re.compile(r"(?<=[,=:/])(?=[a-z])|(?=\\textbar)")


def latex_table(table: Table, name: str) -> str:
    """The label is `tab:NAME`."""
    notes = [_breakable(note) + r"\par" for note in table.notes]
    notes += [rf"\texttt{{{_breakable(line)}}}\par" for line in escape.code_lines(table)]
    parts = list(_tabulars(table)) or [[]]
    if notes:
        parts[-1] += [r"\par\smallskip\raggedright", *notes]
    lines = []
    for number, part in enumerate(parts, 1):
        caption = escape.latex(table.title) + " (continued)" * (number > 1)
        lines += [r"\begin{table}[!htbp]", r"\centering\footnotesize\setlength{\tabcolsep}{3pt}"]
        lines += [rf"\caption{{{caption}}}", rf"\label{{tab:{name}{f':{number}' * (number > 1)}}}"]
        lines += [*part, r"\end{table}"]
    return "\n".join(lines) + "\n"


def _tabulars(table: Table) -> Iterator[list[str]]:
    if not table.rows:
        return
    (head, _), *body = _rows(table)
    pages: list[list[str]] = [[]]
    room = full = LINES_ON_A_PAGE - sum(math.ceil(len(note) / WIDTH) for note in table.notes)
    for row, height in body:
        if height > room and pages[-1]:
            pages.append([])
            room = full
        pages[-1].append(row)
        room -= height
    align = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.columns)))
    top = [rf"\begin{{tabular}}{{{align}}}", r"\toprule", head, r"\midrule"]
    yield from ([*top, *rows, r"\bottomrule", r"\end{tabular}"] for rows in pages)


def _rows(table: Table) -> list[tuple[str, int]]:
    """Each row and its height in lines. In a table that is too wide, cells wrap."""
    grid = escape.grid(table, str)
    columns = [list(column) for column in zip(*grid, strict=True)]
    numeric = [table.is_numeric(index) for index in range(len(columns))]
    widths = fitted_widths(columns, numeric)
    line = max(WIDTH, sum(widths) + COLUMN_GAP * len(widths))
    for column, width, is_numeric in zip(columns, widths, numeric, strict=True):
        if max(map(len, column)) > width:
            align = r"\raggedleft" if is_numeric else r"\raggedright"
            box = rf"\parbox[t]{{{width / line:.3f}\linewidth}}{{{align} "
            column[:] = (box + _breakable(cell) + r"\strut}" for cell in column)
        else:
            column[:] = map(escape.latex, column)
    heights = [
        max(math.ceil(len(cell) / (width or 1)) for cell, width in zip(row, widths, strict=True))
        for row in grid
    ]
    lines = (" & ".join(row) + r" \\" for row in zip(*columns, strict=True))
    return list(zip(lines, heights, strict=True))


def _breakable(text: str) -> str:
    return _BREAK.sub(r"\\allowbreak{}", escape.latex(text))
