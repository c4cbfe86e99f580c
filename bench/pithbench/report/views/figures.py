"""Tables with a line for each extractor and a column for each figure that is named."""

from collections.abc import Callable, Iterable, Sequence

from pithbench.report.compute.model import Ranking, Row, Section
from pithbench.report.compute.ranking import best_first
from pithbench.report.compute.rows import metric_of
from pithbench.report.views.meanings import is_metric
from pithbench.report.views.names import (
    developed_note,
    drafts_note,
    label,
    standing_mark,
    standing_note,
)
from pithbench.score import METRICS
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table

ORIGIN = "Markdown from"

_ORIGINS = {"own": "its own", "html": "its HTML", "text": "plain text"}
_OTHER: dict[str, Callable[[Row], Cell]] = {
    "version": lambda row: row.handshake.version or None,
    ORIGIN: lambda row: _ORIGINS.get(row.handshake.markdown_from or ""),
    "failed": lambda row: row.failed,
    "empty": lambda row: row.empty,
    "metadata errors": lambda row: row.metadata_errors,
    "cpu-ms": lambda row: cells.milliseconds(row.cpu.mean) if row.cpu else None,
    "wall-ms": lambda row: cells.milliseconds(row.wall.mean) if row.wall else None,
    "cpu median": lambda row: cells.milliseconds(row.cpu.median) if row.cpu else None,
    "cpu p95": lambda row: cells.milliseconds(row.cpu.p95) if row.cpu else None,
}


def available(section: Section) -> list[str]:
    """The names that `cell` knows for this section."""
    measured = (name for row in section.rows for name in (*row.figures, *row.server_tokens))
    return [*dict.fromkeys(measured), *_OTHER]


def present(section: Section, names: Iterable[str]) -> list[str]:
    return list(filter(available(section).__contains__, names))


def cell(row: Row, name: str, counts: bool = True) -> Cell:
    """`counts` puts a rate's count and total before it."""
    if name in _OTHER:
        return _OTHER[name](row)
    if name in row.server_tokens:
        return round(row.server_tokens[name])
    figure = row.figures.get(name)
    if figure and not row.offers(name):
        return None
    if figure and name == "determinism":
        return f"{figure.count}/{figure.total}"
    if figure and counts and figure.total is not None:
        return cells.share(figure)
    return cells.measure(figure, digits_of(name))


def digits_of(metric: str) -> int:
    return METRICS[metric].digits if metric in METRICS else 3


def figure_table(
    section: Section,
    key: str,
    title: str,
    names: Sequence[str],
    notes: Sequence[str] = (),
    *,
    ranking: Ranking | None = None,
    pages: int | None = None,
    counts: bool = False,
) -> Table:
    """A heading gives its figure's number of pages, unless that is `pages` or `pages` is None.

    `counts` puts a rate's count and total before it.
    """
    rows = section.rows
    if ranking and ranking.metric != section.headline:
        rows = best_first(rows, ranking.metric)
    lines = [[label(row), *(cell(row, name, counts) for name in names)] for row in rows]
    columns = ["extractor", *(_heading(section, name, pages) for name in names)]
    if ranking:
        lines = [[_place(row, ranking), *line] for row, line in zip(rows, lines, strict=True)]
        columns.insert(0, "#")
    drafts = drafts_note(section) if any(metric_of(name) in METRICS for name in names) else []
    return Table(
        f"{section.title}: {title}",
        columns,
        lines,
        [*standing_note(ranking), *developed_note(rows), *drafts, *notes],
        key=key,
        metrics=list(filter(is_metric, names)),
    )


def _heading(section: Section, name: str, pages: int | None) -> str:
    own = next((row.samples[name].pages for row in section.rows if name in row.samples), pages)
    return name if own is None or pages in (None, own) else f"{name} ({cells.plural(own, 'page')})"


def _place(row: Row, ranking: Ranking) -> Cell:
    rank = ranking.rank(row.label)
    return rank and f"{rank}{standing_mark(ranking, row.label)}"
