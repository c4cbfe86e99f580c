"""Where do extractors give the same text, and on which pages do they differ most?"""

from collections.abc import Iterator

import numpy as np

from pithbench.report.compute.model import Agreement, Section
from pithbench.report.views.names import label
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table

NOT_ACCURACY = "Agreement is not accuracy: extractors can be wrong together."
DISPUTED_PAGES = 10
CLOSEST_PAIRS_IN_BRIEF = 10


def tables(section: Section, full: bool) -> Iterator[Table]:
    if section.agreement:
        yield _pairs(section, None if full else CLOSEST_PAIRS_IN_BRIEF)
    if section.gold_pages < len(section.pages):
        yield _output(section)
        if disputed := most_disputed(section, DISPUTED_PAGES):
            note = "Disagreement: one minus the mean word overlap between extractors' outputs."
            title = f"{section.title}: most disputed pages"
            ids = [page for page, _ in disputed]
            yield Table(
                title, ["page", "disagreement"], disputed, [note], key="disputed", page_ids=ids
            )


def most_disputed(section: Section, most: int | None = None) -> list[tuple[str, float]]:
    order = np.argsort(-section.disagreement, kind="stable")
    return [
        (section.pages[at]["id"], float(section.disagreement[at]))
        for at in order[:most]
        if section.disagreement[at] > 0
    ]


def _pairs(section: Section, most: int | None) -> Table:
    labels = {row.label: label(row) for row in section.rows}
    with_metadata = any(pair.same_text_title_author is not None for pair in section.agreement)
    closest = sorted(section.agreement, key=lambda p: (-p.same_text, -(p.word_overlap or 0)))
    rows = [
        [labels[pair.first], labels[pair.second], *_counts(pair, with_metadata), pair.word_overlap]
        for pair in closest[:most]
    ]
    columns = ["same text", *(["and title, author"] * with_metadata), "word overlap"]
    notes = ["Same text: whitespace aside, of the pages that both finished.", NOT_ACCURACY]
    if hidden := len(closest) - len(rows):
        notes.append(f"--format markdown or json has the other {cells.plural(hidden, 'pair')}.")
    title = f"{section.title}: agreement"
    return Table(title, ["extractor", "with", *columns], rows, notes, key="agreement")


def _counts(pair: Agreement, with_metadata: bool) -> list[Cell]:
    counts = [pair.same_text, *([pair.same_text_title_author] * with_metadata)]
    return [None if count is None else f"{count}/{pair.pages}" for count in counts]


def _output(section: Section) -> Table:
    rows: list[list[Cell]] = [
        [label(row), row.empty / row.pages, row.failed / row.pages, round(row.median_words)]
        for row in section.rows
    ]
    notes = [] if section.headline else ["These pages have no gold, so no accuracy is measured."]
    columns = ["extractor", "empty share", "failed share", "median words"]
    return Table(f"{section.title}: output", columns, rows, notes, key="output")
