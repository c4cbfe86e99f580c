"""Who is ahead, where the others stand, and the order of versions."""

from collections.abc import Mapping, Sequence

from packaging.version import InvalidVersion, Version

from pithbench import stats
from pithbench.report.compute.model import FLOOR, STRUCTURE, Ranking, Recommendation, Row
from pithbench.report.compute.scope import PageScope
from pithbench.score import METRICS
from pithbench.score.metrics import precision_and_recall
from pithbench_adapters import parse_spec

FASTEST = "time"
# For each ranking, the titles of the best and of the fastest. They are keys of the JSON export.
_OF_TEXT = ("most accurate", "fastest not measurably worse")
_TITLES = {
    STRUCTURE: ("best Markdown structure", "fastest not measurably worse in structure"),
    "answer-recall": ("best for retrieval", "fastest not measurably worse in retrieval"),
}


def rank(rows: Sequence[Row], metric: str, scope: PageScope, margin: float) -> Ranking:
    """An extractor that was developed on these pages takes no part. If all failed, none leads."""
    scored = [row for row in rows if row.column.judged(metric)[scope.chosen].any()]
    judged = scope.chosen.copy()
    for row in scored:
        judged &= row.column.judged(metric)
    ranked = [row for row in scored if not row.developed_here]
    if all(row.failed == row.pages for row in ranked):
        ranked = []
    terms = {row.label: row.column.terms[metric][judged] for row in ranked}
    values = {label: float(METRICS[metric].value(own.sum(axis=0))) for label, own in terms.items()}
    order = sorted(values, key=lambda label: -values[label])
    groups = scope.groups(judged)
    placings = stats.standings(METRICS[metric], [terms[label] for label in order], groups, margin)
    return Ranking(
        metric,
        scope.sample(judged),
        {label: values[label] for label in order},
        dict(zip(order, placings, strict=True)),
        margin,
        judged,
        groups,
    )


def best_first(rows: Sequence[Row], metric: str) -> list[Row]:
    return sorted(rows, key=lambda row: -row.value(metric, 0.0))


def verdict(rows: Sequence[Row], rankings: Mapping[str, Ranking]) -> dict[str, Recommendation]:
    """`all-text` takes no part, as it keeps everything and would always be the most complete."""
    found: dict[str, Recommendation] = {}
    for name, ranking in rankings.items():
        rivals = [row for row in rows if row.label in ranking.values and row.name != FLOOR]
        if len(rivals) < 2:
            continue
        best, fastest = _TITLES.get(name, _OF_TEXT)
        parts = zip(("cleanest", "most complete"), precision_and_recall(name), strict=False)
        for title, metric in [(best, name), *parts]:
            found[title] = Recommendation(best_first(rivals, metric)[0].label, metric, name)
        if timed := [(r.time.mean, r.label) for r in rivals if r.time and r.label in ranking.tied]:
            found[fastest] = Recommendation(min(timed)[1], FASTEST, name)
    return found


def histories(rows: Sequence[Row]) -> list[list[Row]]:
    """For each extractor that ran in several versions with the same options, oldest first."""
    lines: dict[str, list[Row]] = {}
    for row in rows:
        lines.setdefault(parse_spec(row.spec).unversioned, []).append(row)
    return [
        sorted(line, key=_version)
        for line in lines.values()
        if len({row.handshake.version for row in line}) > 1
    ]


def _version(row: Row) -> tuple[bool, Version, str]:
    try:
        return False, Version(row.handshake.version), row.label
    except InvalidVersion:
        return True, Version("0"), row.label
