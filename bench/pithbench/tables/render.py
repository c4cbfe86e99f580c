"""Write tables as text, Markdown, CSV or LaTeX."""

import csv
import io
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from pithbench.tables import escape
from pithbench.tables.formats import check_format
from pithbench.tables.latex import latex_table
from pithbench.tables.table import Cell, Table, table_names
from pithbench.tables.terminal import text_table


def render(tables: Iterable[Table], format: str) -> str:
    return "\n".join(render_each(list(tables), format).values())


def render_each(tables: Sequence[Table], format: str) -> dict[str, str]:
    """Each table alone, by its name."""
    named = dict(zip(table_names(tables), tables, strict=True))
    if format == "latex":
        return {name: latex_table(table, name) for name, table in named.items()}
    return {name: _RENDERERS[format](table) for name, table in named.items()}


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


class Renderable(ABC):
    """A command's result, which gives itself as tables or as JSON. A notebook shows its tables."""

    @abstractmethod
    def tables(self) -> Iterable[Table]: ...

    @abstractmethod
    def document(self) -> object: ...

    def render(self, format: str = "text") -> str:
        """As text, markdown, csv, json or latex."""
        return render_result(format, self.tables, self.document)

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def csv_lines(rows: Iterable[Sequence[Cell]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(
        [escape.spreadsheet(cell) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    return buffer.getvalue()


def _markdown(table: Table) -> str:
    parts = [f"### {escape.markdown(table.title)}"]
    if table.rows:
        head, *body = escape.grid(table, escape.markdown)
        rule = ["--:" if table.is_numeric(index) else ":--" for index in range(len(head))]
        parts.append("\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body)))
    parts.extend(map(escape.markdown, table.notes))
    if table.code:
        fence = "```" + max(re.findall("`+", table.code), key=len, default="")
        parts.append("\n".join([fence, *escape.code_lines(table), fence]))
    return "\n\n".join(parts) + "\n"


def _csv(table: Table) -> str:
    body = [table.columns, *table.rows] if table.rows else []
    remarks = [[line] for line in (*table.notes, *escape.code_lines(table))]
    return csv_lines([[table.title], *body, *remarks])


_RENDERERS: dict[str, Callable[[Table], str]] = {
    "text": text_table,
    "markdown": _markdown,
    "csv": _csv,
}
