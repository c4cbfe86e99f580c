"""How close is each extractor's text to the gold, and who is ahead?"""

from collections.abc import Iterator

from pithbench.report.compute.model import Ranking, Section
from pithbench.report.views.figures import figure_table, present
from pithbench.report.views.names import developed_note, drafts_note, label
from pithbench.report.views.resampling import interval_note
from pithbench.score.metric import FURTHER, Topic
from pithbench.score.metrics import BLOCKS, FIELDS, METRICS, TOKENS, of_topic, precision_and_recall
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table

FIGURES_IN_A_TABLE = 4


def headline_tables(section: Section) -> Iterator[Table]:
    if not (section.headline and section.gold_pages):
        return
    shown = [section.headline, *precision_and_recall(section.headline)]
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


def topic_tables(section: Section) -> Iterator[Table]:
    """The tables that the metrics' declarations ask for."""
    for topic in dict.fromkeys(metric.topic for metric in METRICS.values()):
        if topic is None or topic == BLOCKS:
            continue
        names, notes = _with_extras(section, topic)
        names = present(section, names)
        for start in range(0, len(names), FIGURES_IN_A_TABLE):
            part = names[start : start + FIGURES_IN_A_TABLE]
            ranking = section.rankings.get(part[0])
            pages = len(section.pages)
            yield figure_table(
                section, topic.key, topic.title, part, notes, ranking=ranking, pages=pages
            )


def _with_extras(section: Section, topic: Topic) -> tuple[list[str], list[str]]:
    """A topic's columns and notes, with those that come from the corpus or from no metric."""
    names, notes = of_topic(topic), [topic.note] * bool(topic.note)
    if topic == FURTHER:
        names = [name for name in names if name != section.headline]
        published = section.corpus.published_metric or ""
        if published != section.headline and (halves := precision_and_recall(published)):
            names = list(dict.fromkeys([published, *halves, *names]))
    if topic == FIELDS and any(row.metadata_errors for row in section.rows):
        names.append("metadata errors")
        notes.append("Metadata errors: pages that gave their text, but failed on metadata.")
    if topic == TOKENS and (counted := [n for row in section.rows for n in row.server_tokens]):
        names += dict.fromkeys(counted)
        notes.append("Prompt and completion tokens are as the server counted them.")
    return names, notes


def verdict_tables(section: Section) -> Iterator[Table]:
    labels = {row.label: label(row) for row in section.rows}
    if section.verdict:
        rows: list[list[Cell]] = [
            [
                title.replace("not measurably worse", "that is level"),
                labels[choice.label],
                choice.metric,
                section.rankings[choice.ranked_by].standing(choice.label),
            ]
            for title, choice in section.verdict.items()
        ]
        chosen = {choice.label for choice in section.verdict.values()}
        notes = developed_note([row for row in section.rows if row.label in chosen])
        notes += drafts_note(section)
        columns = ["choice", "extractor", "by", "standing"]
        yield Table(f"{section.title}: verdict", columns, rows, notes, key="verdict")


def lead_tables(section: Section) -> Iterator[Table]:
    return (_leads(section, each) for each in section.rankings.values() if len(each.values) > 1)


def site_tables(section: Section) -> Iterator[Table]:
    if not (section.ranking and section.by_site):
        return
    labels = {row.label: label(row) for row in section.rows}
    leader, rows = next(iter(section.ranking.values)), list[list[Cell]]()
    for site, own in section.by_site.items():
        best = leader if own.standing(leader) == "best" else next(iter(own.values))
        there: list[Cell] = [None, None] if best == leader else [labels[best], own.values[best]]
        rows.append([site, own.sample.pages, own.values[leader], own.standing(leader), *there])
    metric = section.ranking.metric
    columns = ["site", "pages", metric, "standing", "best there", f"its {metric}"]
    title = f"{section.title}: {labels[leader]} on each site"
    notes = developed_note([row for row in section.rows if row.label in section.ranking.values])
    yield Table(title, columns, rows, notes, key="sites")


def _leads(section: Section, ranking: Ranking) -> Table:
    labels = {row.label: label(row) for row in section.rows}
    (best, _), *others = ranking.placings.items()
    rows: list[list[Cell]] = [
        [labels[name], cells.change(placing.loss), placing.standing, placing.more]
        for name, placing in others
    ]
    more = f"{ranking.sample.unit}s to decide"
    notes = [
        "In brackets: 95% intervals of the loss to the best, which hold for all rows at once.",
        f"Level: the interval lies below {ranking.margin:g}. Behind: otherwise, it lies above 0.",
        *developed_note([row for row in section.rows if row.label in ranking.values]),
    ]
    title = f"{section.title}: lead of {labels[best]} in {ranking.metric}"
    return Table(title, ["over", "difference", "standing", more], rows, notes, key="leads")
