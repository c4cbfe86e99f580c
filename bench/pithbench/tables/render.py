"""Write tables as text, Markdown, CSV or LaTeX."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence

from pithbench.tables import escape
from pithbench.tables.formats import check_format
from pithbench.tables.table import Cell, Table, cell_text
from pithbench.tables.terminal import COLUMN_GAP, WIDTH, fitted_widths, lay_out

_LATEX_BREAK = re.compile(r"(?<=[,=])(?=[a-z])|(?=\\textbar)")


def render(tables: Iterable[Table], format: str) -> str:
    return "\n".join(_RENDERERS[format](table) for table in tables)


def render_result(
    format: str,
    tables: Callable[[], Iterable[Table]],
    document: Callable[[], object],
    lines: Callable[[], Iterable[Sequence[Cell]]] | None = None,
) -> str:
    """A result in any format. `document` gives its JSON, and `lines` a CSV of its own."""
    check_format(format)
    if format == "json":
        return json.dumps(document(), indent=1, allow_nan=False) + "\n"
    return csv_lines(lines()) if lines and format == "csv" else render(tables(), format)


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


def _text(table: Table) -> str:
    remarks = [*map(escape.terminal, table.notes), *_code_lines(table)]
    grid = _grid(table, escape.terminal) if table.rows else []
    numeric = [table.is_numeric(index) for index in range(len(table.columns))]
    return lay_out(escape.terminal(table.title), grid, numeric, remarks)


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
    lines = [r"\begin{table}[!htbp]", r"\centering\footnotesize\setlength{\tabcolsep}{3pt}"]
    lines.append(rf"\caption{{{escape.latex(table.title)}}}")
    if table.rows:
        head, *body = (" & ".join(row) + r" \\" for row in _latex_cells(table))
        align = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.columns)))
        lines += [rf"\begin{{tabular}}{{{align}}}", r"\toprule", head, r"\midrule", *body]
        lines += [r"\bottomrule", r"\end{tabular}"]
    if notes:
        lines += [r"\par\smallskip\raggedright", *notes]
    return "\n".join([*lines, r"\end{table}"]) + "\n"


def _latex_cells(table: Table) -> list[list[str]]:
    """Where the table is too wide for a page, cells wrap as they do in the terminal."""
    columns = [list(column) for column in zip(*_grid(table, str), strict=True)]
    numeric = [table.is_numeric(index) for index in range(len(columns))]
    widths = fitted_widths(columns, numeric)
    line = max(WIDTH, sum(widths) + COLUMN_GAP * len(widths))
    for column, width, is_numeric in zip(columns, widths, numeric, strict=True):
        wraps = max(map(len, column)) > width
        column[:] = map(escape.latex, column)
        if wraps:
            align = r"\raggedleft" if is_numeric else r"\raggedright"
            box = rf"\parbox[t]{{{width / line:.3f}\linewidth}}{{{align} "
            column[:] = (box + _LATEX_BREAK.sub(r"\\allowbreak{}", c) + r"\strut}" for c in column)
    return [list(row) for row in zip(*columns, strict=True)]


_RENDERERS = {"text": _text, "markdown": _markdown, "csv": _csv, "latex": _latex}
