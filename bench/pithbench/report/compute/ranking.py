"""Who is ahead, who cannot be told from the best, and the order of versions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from packaging.version import InvalidVersion, Version

from pithbench import stats
from pithbench.figure import Figure
from pithbench.report.compute.model import FLOOR, STRUCTURE, PairedTest, Ranking, Row
from pithbench.report.compute.scope import Scope
from pithbench.score import METRICS
from pithbench_adapters import parse_spec


def rank(rows: Sequence[Row], metric: str, scope: Scope) -> Ranking:
    """The best is known only afterwards, so the correction covers every pair.

    An extractor that was developed on these pages takes no part.
    """
    scored = [row for row in rows if row.column.judged(metric)[scope.chosen].any()]
    judged = scope.chosen.copy()
    for row in scored:
        judged &= row.column.judged(metric)
    ordered = best_first([row for row in scored if not row.developed_here], metric)
    pairs = list(combinations(ordered, 2))
    terms = {row.label: row.column.terms[metric][judged] for row in ordered}
    differences = [
        stats.paired(METRICS[metric], terms[worse.label], terms[better.label], scope.groups(judged))
        for better, worse in pairs
    ]
    tests = [
        PairedTest(better.label, worse.label, Figure(d.value, d.low, d.high), p)
        for (better, worse), d, p in zip(
            pairs, differences, stats.holm([d.p for d in differences]), strict=True
        )
    ]
    values = {row.label: _value(row, metric) for row in ordered}
    return Ranking(metric, scope.sample(judged), values, tests)


def best_first(rows: Sequence[Row], metric: str) -> list[Row]:
    return sorted(rows, key=lambda row: -_value(row, metric))


def ranked(rows: Sequence[Row], ranking: Ranking) -> list[Row]:
    tied = ranking.tied
    return [
        replace(row, rank=ranking.rank(row.label), tied_with_best=row.label in tied)
        for row in best_first(rows, ranking.metric)
    ]


def verdict(rows: Sequence[Row], headline: str, rankings: Mapping[str, Ranking]) -> dict[str, str]:
    """The floor keeps everything, so it would always be the most complete: it takes no part."""
    family = headline.removesuffix("-f1")
    choices = {
        headline: (
            {
                "most accurate": headline,
                "cleanest": f"{family}-precision",
                "most complete": f"{family}-recall",
            },
            "fastest not measurably worse",
        ),
        STRUCTURE: (
            {"best Markdown structure": STRUCTURE},
            "fastest not measurably worse in structure",
        ),
    }
    found: dict[str, str] = {}
    for ranking in rankings.values():
        rivals = [row for row in rows if row.label in ranking.values and row.name != FLOOR]
        if len(rivals) < 2:
            continue
        bests, fastest = choices[ranking.metric]
        found |= {title: best_first(rivals, metric)[0].label for title, metric in bests.items()}
        tied = [row for row in rivals if row.label in ranking.tied]
        if timed := [(row.time.mean, row.label) for row in tied if row.time]:
            found[fastest] = min(timed)[1]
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


def _value(row: Row, metric: str) -> float:
    return row.figures[metric].value if metric in row.figures else 0.0


def _version(row: Row) -> tuple[bool, Version, str]:
    try:
        return False, Version(row.handshake.version), row.label
    except InvalidVersion:
        return True, Version("0"), row.label
