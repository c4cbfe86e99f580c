"""Write tables as text, Markdown, CSV or LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table as RichTable
from rich.text import Text

from pithbench.report import escape
from pithbench.report.table import Cell, Table, cell_text

TEXT_WIDTH = 80
COLUMN_GAP = 2
NARROWEST_FOLD = 12


def render(tables: Iterable[Table], format: str) -> str:
    return "\n".join(_RENDERERS[format](table) for table in tables)


def csv_lines(rows: Iterable[Sequence[Cell]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(
        [escape.spreadsheet(cell) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    return buffer.getvalue()


def _grid(table: Table, escaped: Callable[[str], str]) -> list[list[str]]:
    return [[escaped(cell_text(cell)) for cell in row] for row in (table.columns, *table.rows)]


def _code_lines(table: Table) -> list[str]:
    return [escape.terminal(line) for line in table.code.split("\n")] if table.code else []


def _widths(grid: list[list[str]], numeric: list[bool]) -> list[int]:
    """Wrap figures before their intervals, then at any space, then narrow the widest text."""
    columns = list(zip(*grid, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    room = TEXT_WIDTH - COLUMN_GAP * (len(widths) - 1)
    texts = [index for index, is_numeric in enumerate(numeric) if not is_numeric]
    for breaks in (" (?=[(])", " "):
        if sum(widths) > room:
            for index, (name, *cells) in enumerate(columns):
                if numeric[index]:
                    parts = [part for cell in cells for part in re.split(breaks, cell)]
                    widths[index] = max(map(cell_len, [*name.split(" "), *parts]))
    while texts and sum(widths) > room:
        widest = max(texts, key=widths.__getitem__)
        if widths[widest] <= NARROWEST_FOLD:
            break
        widths[widest] -= 1
    return widths


def _text(table: Table) -> str:
    buffer = io.StringIO()
    console = Console(file=buffer, width=TEXT_WIDTH, color_system=None, force_jupyter=False)
    console.print(Text(escape.terminal(table.title)))
    if table.rows:
        grid = _grid(table, escape.terminal)
        numeric = [table.is_numeric(index) for index in range(len(table.columns))]
        widths = _widths(grid, numeric)
        layout = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
        for name, width, is_numeric in zip(grid[0], widths, numeric, strict=True):
            justify: JustifyMethod = "right" if is_numeric else "left"
            layout.add_column(Text(name), width=width, justify=justify, overflow="fold")
        for row in grid[1:]:
            layout.add_row(*map(Text, row))
        console.width = sum(widths) + COLUMN_GAP * len(widths) - 1
        console.print(layout)
        console.width = TEXT_WIDTH
    for line in (*map(escape.terminal, table.notes), *_code_lines(table)):
        console.print(Text(line))
    return re.sub(r"(?m)( +|(?<=─)─)$", "", buffer.getvalue())


def _markdown(table: Table) -> str:
    parts = [f"### {escape.markdown(table.title)}"]
    if table.rows:
        head, *body = _grid(table, escape.markdown)
        rule = ["--:" if table.is_numeric(index) else ":--" for index in range(len(head))]
        parts.append("\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body)))
    parts.extend(map(escape.markdown, table.notes))
    if table.code:
        fence = "```" + max(re.findall("`+", table.code), key=len, default="")
        parts.append("\n".join([fence, *_code_lines(table), fence]))
    return "\n\n".join(parts) + "\n"


def _csv(table: Table) -> str:
    body = [table.columns, *table.rows] if table.rows else []
    remarks = [[line] for line in (*table.notes, *_code_lines(table))]
    return csv_lines([[table.title], *body, *remarks])


def _latex(table: Table) -> str:
    notes = [escape.latex(note) + r"\par" for note in table.notes]
    notes += [rf"\texttt{{{escape.latex(line)}}}\par" for line in _code_lines(table)]
    lines = [r"\begin{table}[!htbp]", r"\centering\small"]
    lines.append(rf"\caption{{{escape.latex(table.title)}}}")
    if table.rows:
        head, *body = (" & ".join(row) + r" \\" for row in _grid(table, escape.latex))
        align = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.columns)))
        lines += [rf"\begin{{tabular}}{{{align}}}", r"\toprule", head, r"\midrule", *body]
        lines += [r"\bottomrule", r"\end{tabular}"]
    if notes:
        lines += [r"\par\smallskip\raggedright\footnotesize", *notes]
    return "\n".join([*lines, r"\end{table}"]) + "\n"


_RENDERERS = {"text": _text, "markdown": _markdown, "csv": _csv, "latex": _latex}
