"""How close is each extractor's text to the gold, and who is ahead?"""

from collections.abc import Iterator

from pithbench.report.compute.model import ALPHA, Ranking, Section
from pithbench.report.views.figures import figure_table, present
from pithbench.report.views.names import developed_note, label
from pithbench.report.views.resampling import interval_note
from pithbench.tables import cells
from pithbench.tables.table import Table

FURTHER = ("markdown-snippet-f1", "rouge-lsum", "edit-similarity")
METADATA = ("title-accuracy", "author-accuracy", "date-accuracy")
FIGURES_IN_A_TABLE = 4


def headline_tables(section: Section) -> Iterator[Table]:
    if section.headline is None:
        return
    shown = _family(section.headline)
    if (published := section.corpus.published_metric) and published not in shown:
        shown += present(section, [published])
    notes = [interval_note(section), "A failed page counts as empty output."]
    if len({page["tags"].get("dressing") for page in section.pages} - {None}) > 1:
        notes += [
            "Extractors that count stop words cannot read one of the dressings: --by dressing."
        ]
    title = f"{section.headline} on {cells.plural(section.gold_pages, 'page')}"
    ranking = section.rankings[section.headline]
    yield figure_table(section, "quality", title, shown, notes, ranking=ranking)


def further_tables(section: Section) -> Iterator[Table]:
    wanted = ["snippet-f1"] * (section.headline != "snippet-f1")
    if section.corpus.published_metric == "shingle-f1":
        wanted += _family("shingle-f1")
    names = present(section, [*wanted, *FURTHER])
    for start in range(0, len(names), FIGURES_IN_A_TABLE):
        part = names[start : start + FIGURES_IN_A_TABLE]
        yield figure_table(section, "further", "further metrics", part)


def metadata_tables(section: Section) -> Iterator[Table]:
    names, notes = present(section, METADATA), []
    if any(row.metadata_errors for row in section.rows):
        names.append("metadata errors")
        notes.append("Metadata errors: pages that gave their text, but failed on metadata.")
    if any(row.figures[n].value == 0 for row in section.rows for n in METADATA if n in row.figures):
        notes.append("An extractor that does not offer a field scores 0 on it.")
    if names:
        yield figure_table(section, "metadata", "metadata", names, notes, pages=0)


def verdict_tables(section: Section) -> Iterator[Table]:
    labels = {row.label: label(row) for row in section.rows}
    if section.verdict:
        rows = [[title, labels[winner]] for title, winner in section.verdict.items()]
        notes = developed_note([r for r in section.rows if r.label in section.verdict.values()])
        title = f"{section.title}: verdict"
        yield Table(title, ["choice", "extractor"], rows, notes, key="verdict")


def lead_tables(section: Section) -> Iterator[Table]:
    return (_leads(section, ranking) for ranking in section.rankings.values() if ranking.tests)


def _family(f1: str) -> list[str]:
    return [f1, f1.replace("-f1", "-precision"), f1.replace("-f1", "-recall")]


def _leads(section: Section, ranking: Ranking) -> Table:
    labels = {row.label: label(row) for row in section.rows}
    rows = [
        [
            labels[test.second],
            cells.change(test.difference),
            cells.p_value(test.p),
            "no" if test.p < ALPHA else "yes",
        ]
        for test in ranking.leads
    ]
    note = (
        "p: how often chance alone gives such a gap between equals. It is from a paired test over "
        f"{ranking.sample.unit}s, Holm-corrected for {cells.plural(len(ranking.tests), 'pair')}."
    )
    return Table(
        f"{section.title}: lead of {labels[ranking.leads[0].first]} in {ranking.metric}",
        ["over", "difference", "p", "could be chance"],
        rows,
        [note, *developed_note([row for row in section.rows if row.label in ranking.values])],
        key="leads",
    )
