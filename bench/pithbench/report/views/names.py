"""How extractors are named in tables and plots."""

from collections.abc import Sequence

from pithbench.report.compute.model import Row
from pithbench.runs.columns import Column

DEVELOPED_MARK = "†"


def label(row: Row) -> str:
    return row.label + DEVELOPED_MARK * row.developed_here


def label_of(column: Column) -> str:
    return column.extractor.spec + DEVELOPED_MARK * column.developed_here


def developed_note(rows: Sequence[Row] | Sequence[Column]) -> list[str]:
    if not any(row.developed_here for row in rows):
        return []
    return [f"{DEVELOPED_MARK} Developed on this corpus: expect less on other pages."]
