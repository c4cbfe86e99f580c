"""How much structure does each extractor's Markdown keep, and where did that Markdown come from?"""

from collections.abc import Iterator, Sequence

from pithbench.report.compute.model import STRUCTURE, Row, Section
from pithbench.report.views.figures import ORIGIN, figure_table
from pithbench.report.views.names import label
from pithbench.report.views.resampling import interval_note
from pithbench.tables import cells
from pithbench.tables.table import Table

ORIGINS = {
    "own": "its own Markdown",
    "html": "its HTML, through the shared converter",
    "text": "plain text, as it has no Markdown or HTML",
}


def structure_tables(section: Section) -> Iterator[Table]:
    if ranking := section.rankings.get(STRUCTURE):
        title = f"{STRUCTURE} on {cells.plural(ranking.sample.pages, 'page')}"
        notes = [
            "Markdown from its HTML is made by one converter, the same for all.",
            interval_note(section, ranking.sample),
        ]
        yield figure_table(section, "structure", title, [STRUCTURE, ORIGIN], notes, ranking=ranking)


def origin_notes(rows: Sequence[Row], most: int | None = None) -> list[str]:
    """Where each row's Markdown came from. A text run has none."""
    found = {
        words: [label(row) for row in rows if row.handshake.markdown_from == source]
        for source, words in ORIGINS.items()
    }
    parts = [f"{words}: {cells.some(names, most)}" for words, names in found.items() if names]
    return [f"Scored on {'; on '.join(parts)}."] if parts else []
