"""A table of plain values, which every output format can show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

Cell = str | int | float | None

MISSING = "–"
_LONGEST_NAME = 80
# A number or a count of a total, perhaps with a mark, a rate and an interval.
_FIGURE = re.compile(r"[-+<]?\d[\d.,/]*[%*?†‡§]*( = \d\.\d+)?( \([-+–\d., to%]*\))?")


@dataclass(frozen=True)
class Table:
    """Every string is plain text: escaping is the renderer's job.

    A table without rows shows only its title, notes and `code` (a command or a diff).
    `key` says which kind of table this is, and `scope` what it covers. `metrics` names the
    metrics in it, and `page_ids` the pages that its cells mention.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    code: str = ""
    key: str = ""
    scope: str = ""
    metrics: Sequence[str] = ()
    page_ids: Sequence[str] = ()

    def is_numeric(self, column: int) -> bool:
        """Whether a column holds figures, and so is aligned to the right."""
        cells = (row[column] for row in self.rows)
        return all(_FIGURE.fullmatch(cell) for cell in cells if isinstance(cell, str))


def table_names(tables: Sequence[Table]) -> list[str]:
    """A different name for each table, fit for a file or a LaTeX label. No figure is part of it."""
    names: list[str] = []
    for table in tables:
        words = f"{table.scope} {table.key}" if table.key else table.title
        stem = re.sub("[^a-z0-9]+", "-", words.lower())[-_LONGEST_NAME:].strip("-") or "table"
        candidates = chain([stem], (f"{stem}-{number}" for number in count(2)))
        names.append(next(name for name in candidates if name not in names))
    return names


def cell_text(cell: Cell) -> str:
    if cell is None or cell != cell:
        return MISSING
    return f"{cell:z.3f}" if isinstance(cell, float) else str(cell)
