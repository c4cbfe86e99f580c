"""A table as a LaTeX float with a caption and a label. It needs only `booktabs`."""

import math
import re
import textwrap
from itertools import accumulate, groupby

from pithbench.tables import escape
from pithbench.tables.table import Table
from pithbench.tables.terminal import COLUMN_GAP, WIDTH, fitted_widths

# A float cannot break, so a table that is taller than a page goes on in another.
LINES_ON_A_PAGE = 46
_BREAK = re.compile(r"(?<=[,=:/])(?=[a-z])|(?<=\\_)|(?=\\textbar)")


def latex_table(table: Table, name: str) -> str:
    """The label is `tab:NAME`."""
    head, *body = _rows(table) if table.rows else [("", 0)]
    notes = [(_breakable(note), _height(note, WIDTH)) for note in table.notes]
    notes += [
        (rf"\texttt{{{_breakable(line)}}}", _height(line, WIDTH))
        for line in escape.code_lines(table)
    ]
    align = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.columns)))
    items = [*body, *notes]
    lines = []
    for number, page in enumerate(_pages([height for _, height in items]), 1):
        caption = escape.latex(table.title) + " (continued)" * (number > 1)
        lines += [r"\begin{table}[!htbp]", r"\centering\footnotesize\setlength{\tabcolsep}{3pt}"]
        lines += [rf"\caption{{{caption}}}", rf"\label{{tab:{name}{f':{number}' * (number > 1)}}}"]
        if rows := [items[at][0] for at in page if at < len(body)]:
            lines += [rf"\begin{{tabular}}{{{align}}}", r"\toprule", head[0], r"\midrule", *rows]
            lines += [r"\bottomrule", r"\end{tabular}"]
        if remarks := [items[at][0] + r"\par" for at in page if at >= len(body)]:
            lines += [r"\par\smallskip\raggedright", *remarks]
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"


def _pages(heights: list[int]) -> list[list[int]]:
    """The positions of the lines on each page. The pages are about equally full."""
    share = sum(heights) / (math.ceil(sum(heights) / LINES_ON_A_PAGE) or 1) or 1
    tops = [0, *accumulate(heights)]
    pages = groupby(range(len(heights)), key=lambda at: tops[at] // share)
    return [list(page) for _, page in pages] or [[]]


def _height(text: str, width: int) -> int:
    return len(textwrap.wrap(text, width or 1)) or 1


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
    heights = [max(map(_height, row, widths)) for row in grid]
    lines = (" & ".join(row) + r" \\" for row in zip(*columns, strict=True))
    return list(zip(lines, heights, strict=True))


def _breakable(text: str) -> str:
    return _BREAK.sub(r"\\allowbreak{}", escape.latex(text))
