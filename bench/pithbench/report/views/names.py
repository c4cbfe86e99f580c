"""How extractors are named in tables and plots, and what the marks on their names mean."""

from collections.abc import Sequence

from pithbench.report.compute.columns import Column
from pithbench.report.compute.model import Ranking, Row, Section

TIED_MARK = "*"
UNDECIDED_MARK = "?"
DEVELOPED_MARK = "†"
CROSS_VALIDATED_MARK = "‡"
DRAFTER_MARK = "§"

STANDING_MARKS = {"best": TIED_MARK, "level": TIED_MARK, "undecided": UNDECIDED_MARK}
_NOTES = {
    DEVELOPED_MARK: "Developed or trained on these pages: expect less on others.",
    CROSS_VALIDATED_MARK: "Cross-validated: each page met a model that never saw its site.",
    DRAFTER_MARK: "Helped to make the gold, which favours it.",
}


def standing_mark(ranking: Ranking | None, label: str) -> str:
    """A row that is ranked alone has none."""
    if ranking is None or len(ranking.values) < 2:
        return ""
    return STANDING_MARKS.get(ranking.standing(label) or "", "")


def standing_note(*rankings: Ranking | None) -> list[str]:
    """One line for the marks that these rankings give."""
    shown = [ranking for ranking in rankings if ranking and len(ranking.values) > 1]
    if not shown:
        return []
    note = f"{TIED_MARK} The best, or level with it: surely less than {shown[0].margin:g} behind."
    if any(ranking.having("undecided") for ranking in shown):
        note += f" {UNDECIDED_MARK} Undecided: too little is known."
    return [note]


def marks(row: Row | Column) -> str:
    drafter = isinstance(row, Row) and row.drafted_gold
    return (
        DEVELOPED_MARK * row.developed_here
        + CROSS_VALIDATED_MARK * row.cross_validated
        + DRAFTER_MARK * drafter
    )


def label(row: Row) -> str:
    return row.label + marks(row)


def label_of(column: Column) -> str:
    return column.extractor.shown + marks(column)


def developed_note(rows: Sequence[Row] | Sequence[Column]) -> list[str]:
    """A line for each mark that any of the names has."""
    used = "".join(map(marks, rows))
    return [f"{mark} {note}" for mark, note in _NOTES.items() if mark in used]


def drafts_note(section: Section) -> list[str]:
    """For a table or plot, which may be published without the report's answer."""
    drafts, notes = section.drafts, []
    if drafts.unedited:
        notes.append(f"The gold of {drafts.unedited:,} of these pages is unedited drafts.")
    if drafts.unconfirmed:
        pages = f"{drafts.unconfirmed:,} of these pages"
        notes.append(f"Provisional: the gold of {pages} comes from unconfirmed rules.")
    return notes
