"""Who is ahead, who cannot be told from the best, and the order of versions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from packaging.version import InvalidVersion, Version

from pithbench import stats
from pithbench.figure import Figure
from pithbench.report.compute.model import FLOOR, PairedTest, Row
from pithbench.runs.columns import Mask
from pithbench.score import METRICS
from pithbench_adapters import parse_spec

ALPHA = 0.05


def rank(rows: Sequence[Row], headline: str, chosen: Mask) -> tuple[list[Row], list[PairedTest]]:
    """Best first. The best is known only afterwards, so the correction covers every pair."""
    values = {row.label: _value(row, headline) for row in rows}
    ordered = sorted(rows, key=lambda row: -values[row.label])
    judged = chosen & ordered[0].column.judged(headline)
    pairs = list(combinations(ordered, 2))
    differences = [
        stats.paired(
            METRICS[headline], *(r.column.terms[headline][judged] for r in (worse, better))
        )
        for better, worse in pairs
    ]
    tests = [
        PairedTest(better.label, worse.label, Figure(d.value, d.low, d.high), p)
        for (better, worse), d, p in zip(
            pairs, differences, stats.holm([d.p for d in differences]), strict=True
        )
    ]
    beaten = {test.second for test in tests if test.first == ordered[0].label and test.p < ALPHA}
    ranked = [
        replace(
            row,
            rank=1 + sum(value > values[row.label] for value in values.values()),
            tied_with_best=row.label not in beaten,
        )
        for row in ordered
    ]
    return ranked, tests


def verdict(ranked: Sequence[Row], headline: str) -> dict[str, str]:
    """The floor keeps everything, so it would always be the most complete: it takes no part."""
    rows = [row for row in ranked if row.name != FLOOR]
    if len(rows) < 2:
        return {}
    family = headline.removesuffix("-f1")
    found = {
        title: max(rows, key=lambda row: _value(row, metric)).label
        for title, metric in (
            ("most accurate", headline),
            ("cleanest", f"{family}-precision"),
            ("most complete", f"{family}-recall"),
        )
    }
    if timed := [(row.cpu.mean, row.label) for row in rows if row.tied_with_best and row.cpu]:
        found["fastest not measurably worse"] = min(timed)[1]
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
