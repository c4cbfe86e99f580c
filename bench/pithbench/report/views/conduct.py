"""Does each extractor finish, give the same answer every time, and what does it cost?"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from pithbench.report.compute.model import Row, Section
from pithbench.report.views.figures import cell, figure_table, present
from pithbench.report.views.names import developed_note, label, marks
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table

NAMED_PAGES = 3
LONGEST_ERROR = 200
METADATA_ERROR = "metadata error"
VARIES = "varies"
_PAGES_FOR_A_CAUSE = 100

_COLUMNS = ("determinism", "failed", "empty", "cpu-ms", "wall-ms", "cpu median", "cpu p95")


def table(section: Section) -> Table:
    repeats = sorted({row.column.repeats for row in section.rows})
    note = f"Determinism: pages with byte-identical output in {repeats[-1]} fresh processes."
    if repeats != [repeats[-1]] or repeats == [1]:
        note = "Determinism: pages with byte-identical output in every repeat; it needs two."
    notes = [note, "Times are for one page. wall-ms includes any waiting, as for a server."]
    return figure_table(section, "determinism", title(section), _COLUMNS, notes)


def title(section: Section) -> str:
    """On a large corpus, only a sample of the pages is run more than once."""
    pages = cells.plural(len(section.pages), "page")
    checked = {
        row.samples["determinism"].pages for row in section.rows if "determinism" in row.samples
    }
    if checked and max(checked) < len(section.pages):
        return f"determinism checked on {cells.plural(max(checked), 'page')}, cost on {pages}"
    return f"determinism and cost on {pages}"


def failure_tables(section: Section) -> Iterator[Table]:
    rows: list[list[Cell]] = []
    named: list[str] = []
    for row in section.rows:
        troubles = _troubles(section, row)
        causes = _causes(row, {pages[0] for kind, pages in troubles.items() if kind != VARIES})
        for kind, pages in troubles.items():
            cause = f" (first: {causes[pages[0]]})" if kind != VARIES and pages[0] in causes else ""
            rows.append(
                [label(row), f"{kind} on {len(pages)}", cells.some(pages, NAMED_PAGES) + cause]
            )
            named += pages[:NAMED_PAGES]
    if rows:
        columns = ["extractor", "trouble", "pages"]
        yield Table(
            f"{section.title}: troubled pages", columns, rows, key="failures", page_ids=named
        )


def total_failures(section: Section) -> Iterator[str]:
    """A sentence for each cause for which extractors failed on every page."""
    by_cause: dict[str, list[str]] = {}
    for row in section.rows:
        if row.failed == row.pages:
            ids = {page["id"] for page in islice(section.pages, _PAGES_FOR_A_CAUSE)}
            causes = Counter(_causes(row, ids).values()) or Counter(row.failures)
            by_cause.setdefault(causes.most_common(1)[0][0], []).append(label(row))
    for cause, names in by_cause.items():
        yield f"{cells.listed(names, len(names))} failed on every page: {cause.rstrip('.')}."


def history_tables(section: Section) -> Iterator[Table]:
    quality = dict.fromkeys([*section.rankings, section.corpus.published_metric or ""])
    names = [*present(section, quality), "failed", "cpu-ms"]
    for line in section.history:
        rows = [
            [row.handshake.version + marks(row), *(cell(row, name) for name in names)]
            for row in line
        ]
        heading = f"{section.title}: history of {line[0].name}"
        yield Table(heading, ["version", *names], rows, developed_note(line), key="history")


def _troubles(section: Section, row: Row) -> dict[str, list[str]]:
    """The ids of the pages, by what went wrong on them."""
    column, found = row.column, dict[str, list[str]]()
    failed, status = column.failed, column.status
    troubled = failed | column.metadata_failed | ~column.stable
    for at in section.positions[troubled[section.positions]].tolist():
        kinds = [str(status[at])] * bool(failed[at]) + [VARIES] * (not column.stable[at])
        for kind in kinds + [METADATA_ERROR] * bool(column.metadata_failed[at]):
            found.setdefault(kind, []).append(section.pages.index[at]["id"])
    return found


def _causes(row: Row, ids: set[str]) -> dict[str, str]:
    """An error may quote its page, so it is kept with the outputs and a baseline has none."""
    column = row.column
    if not ids or not column.run.has_outputs:
        return {}
    return {
        reply["id"]: " ".join(error.split())[:LONGEST_ERROR]
        for reply in column.run.outputs(column.corpus, column.extractor)
        if reply["id"] in ids and (error := reply.get("error") or reply.get("metadata_error"))
    }
