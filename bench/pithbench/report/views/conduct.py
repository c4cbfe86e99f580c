"""Does each extractor finish, give the same answer every time, and what does it cost?"""

from collections.abc import Iterator
from dataclasses import astuple

from pithbench.report.compute.model import Row, Section
from pithbench.report.views.names import DEVELOPED_MARK, developed_note, label
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table

NAMED_PAGES = 3
LONGEST_ERROR = 200


def table(section: Section) -> Table:
    rows = [
        [label(row), _determinism(row), row.failed, row.empty, *_times(row)] for row in section.rows
    ]
    columns = ["extractor", "determinism", "failed", "empty", "cpu-ms", "median", "p95", "start ms"]
    repeats = sorted({row.column.repeats for row in section.rows})
    note = f"Determinism: pages with byte-identical output in {repeats[-1]} fresh processes."
    if repeats != [repeats[-1]] or repeats == [1]:
        note = "Determinism: pages with byte-identical output in every repeat; it needs two."
    title = f"{section.title}: determinism and cost on {cells.plural(len(section.pages), 'page')}"
    return Table(title, columns, rows, [note, *developed_note(section.rows)])


def failure_tables(section: Section) -> Iterator[Table]:
    rows = [line for row in section.rows for line in _troubles(section, row)]
    if rows:
        yield Table(f"{section.title}: troubled pages", ["extractor", "trouble", "pages"], rows)


def history_tables(section: Section) -> Iterator[Table]:
    quality = [
        name
        for name in dict.fromkeys((section.headline, section.corpus.published_metric))
        if name is not None and name in section.signatures
    ]
    for line in section.history:
        rows = [
            [
                row.handshake.version + DEVELOPED_MARK * row.developed_here,
                *(cells.measure(row.figures.get(name)) for name in quality),
                row.failed,
                _times(row)[0],
            ]
            for row in line
        ]
        columns = ["version", *quality, "failed", "cpu-ms"]
        yield Table(f"{section.title}: history of {line[0].name}", columns, rows)


def _determinism(row: Row) -> Cell:
    figure = row.figures.get("determinism")
    return f"{figure.count}/{figure.total}" if figure else None


def _times(row: Row) -> list[Cell]:
    if row.cpu is None:
        return [None] * 4
    return [*map(cells.milliseconds, astuple(row.cpu)), round(row.column.extractor.startup_ms)]


def _troubles(section: Section, row: Row) -> Iterator[list[Cell]]:
    if not row.failed and row.column.stable.all():
        return
    column, ids = row.column, {page["id"] for page in section.pages}
    found: dict[str, list[str]] = {}
    for score in column.run.scores(column.corpus, column.extractor):
        if score["id"] in ids:
            if score["status"] in row.failures:
                found.setdefault(score["status"], []).append(score["id"])
            if len(set(score["digests"])) > 1:
                found.setdefault("varies", []).append(score["id"])
    causes = _causes(row, {pages[0] for status, pages in found.items() if status in row.failures})
    for trouble, pages in found.items():
        cause = f" (first: {causes[pages[0]]})" if pages[0] in causes else ""
        named = cells.some(pages, NAMED_PAGES) + (cause if trouble in row.failures else "")
        yield [label(row), f"{trouble} on {len(pages)}", named]


def _causes(row: Row, ids: set[str]) -> dict[str, str]:
    """An error may quote its page, so it is kept with the outputs and a baseline has none."""
    column = row.column
    if not ids or not column.run.has_outputs:
        return {}
    return {
        reply["id"]: " ".join(reply["error"].split())[:LONGEST_ERROR]
        for reply in column.run.outputs(column.corpus, column.extractor)
        if reply["id"] in ids and reply.get("error")
    }
