"""A table of plain values, which every output format can show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int | float | None

MISSING = "–"
# A number or a count of a total, perhaps with a mark, a rate and an interval.
_FIGURE = re.compile(r"[-+]?\d[\d.,/]*[%*†]*( = \d\.\d+)?( \([-+–\d. to%]*\)| or less)?")


@dataclass(frozen=True)
class Table:
    """Every string is plain text: escaping is the renderer's job.

    A table without rows shows only its title, notes and `code` (a command or a diff).
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    code: str = ""

    def is_numeric(self, column: int) -> bool:
        """Whether a column holds figures, and so is aligned to the right."""
        cells = (row[column] for row in self.rows)
        return all(_FIGURE.fullmatch(cell) for cell in cells if isinstance(cell, str))


def cell_text(cell: Cell) -> str:
    if cell is None or cell != cell:
        return MISSING
    return f"{cell:z.3f}" if isinstance(cell, float) else str(cell)
