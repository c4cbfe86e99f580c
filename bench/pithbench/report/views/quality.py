"""How close is each extractor's text to the gold?"""

from collections.abc import Iterator, Sequence

from pithbench.report.compute.model import Section
from pithbench.report.views.names import developed_note, label
from pithbench.score import METRICS
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table

TIED_MARK = "*"


def tables(section: Section, full: bool) -> Iterator[Table]:
    if section.headline is None:
        return
    shown = [*_family(section.headline)]
    published = section.corpus.published_metric
    if published and published in section.signatures and published not in shown:
        shown.append(published)
    rows = [
        [
            f"{row.rank}{TIED_MARK * (row.tied_with_best and len(section.rows) > 1)}",
            label(row),
            *(cells.measure(row.figures.get(name)) for name in shown),
        ]
        for row in section.rows
    ]
    title = f"{section.title}: {section.headline} on {cells.plural(section.gold_pages, 'page')}"
    yield Table(title, ["#", "extractor", *shown], rows, list(_notes(section)))

    further = [name for name in section.signatures if name in METRICS and METRICS[name].optional]
    if published == "shingle-f1":
        further = [*_family(published), *further]
    if section.headline != "snippet-f1" and "snippet-f1" in section.signatures:
        further = ["snippet-f1", *further]
    for start in range(0, len(further), 4):
        yield _plain(section, further[start : start + 4])
    if full and section.tests and not section.slice:
        yield _tests(section)


def verdict_tables(section: Section) -> Iterator[Table]:
    labels = {row.label: label(row) for row in section.rows}
    if section.verdict:
        rows = [[title, labels[winner]] for title, winner in section.verdict.items()]
        notes = developed_note([r for r in section.rows if r.label in section.verdict.values()])
        yield Table(f"{section.title}: verdict", ["choice", "extractor"], rows, notes)


def _family(f1: str) -> list[str]:
    return [f1, f1.replace("-f1", "-precision"), f1.replace("-f1", "-recall")]


def _plain(section: Section, metrics: Sequence[str]) -> Table:
    rows: list[list[Cell]] = [
        [label(row), *(cells.measure(row.figures.get(name)) for name in metrics)]
        for row in section.rows
    ]
    notes = developed_note(section.rows)
    return Table(f"{section.title}: further metrics", ["extractor", *metrics], rows, notes)


def _tests(section: Section) -> Table:
    labels = {row.label: label(row) for row in section.rows}
    best = next(row.label for row in section.rows if row.label == section.tests[0].first)
    rows = [
        [labels[test.second], cells.change(test.difference), cells.p_value(test.p)]
        for test in section.tests
        if test.first == best
    ]
    return Table(
        f"{section.title}: lead of {labels[best]} in {section.headline}",
        ["over", "difference", "p"],
        rows,
        [f"Paired over pages; p is Holm-corrected for {cells.plural(len(section.tests), 'pair')}."],
    )


def _notes(section: Section) -> Iterator[str]:
    yield "In brackets: 95% bootstrap interval. A failed page counts as empty output."
    if len(section.rows) > 1:
        yield f"{TIED_MARK} The best, or not told from it (paired test, Holm-corrected, p ≥ 0.05)."
    yield from developed_note(section.rows)
    if bare := len(section.pages) - section.gold_pages:
        yield f"Not in these figures: {cells.plural(bare, 'page')} without that gold."
    tags = [page["tags"] for page in section.pages]
    if any(page.get("selection") == "disputed" for page in tags):
        yield "Biased sample: these pages were picked because extractors disagree on them."
    if len({page.get("dressing") for page in tags} - {None}) > 1:
        yield "Extractors that count stop words cannot read one of the dressings: --by dressing."
