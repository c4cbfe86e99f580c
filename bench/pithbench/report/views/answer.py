"""The answer in words: who leads, by how much, and whether that could be chance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pithbench.report.compute.model import ALPHA, FLOOR, STRUCTURE, Ranking, Row, Section
from pithbench.report.views.agreement import most_disputed
from pithbench.report.views.caveats import NAMED, caveats
from pithbench.report.views.names import label
from pithbench.report.views.resampling import extent
from pithbench.tables import cells
from pithbench.tables.table import Table


@dataclass(frozen=True)
class Answer:
    """Plain sentences. There is a finding for the text, and one for structure if it is scored."""

    findings: Sequence[str]
    caveats: Sequence[str]


def answer(section: Section) -> Answer:
    findings = [" ".join(_finding(section, ranking)) for ranking in section.rankings.values()]
    return Answer(findings or [" ".join(_without_gold(section))], list(caveats(section)))


def table(section: Section) -> Table:
    found = answer(section)
    notes = [*found.findings, *found.caveats]
    return Table(f"{section.title}: the answer", [], [], notes, key="answer")


def _finding(section: Section, ranking: Ranking) -> Iterator[str]:
    rows = {row.label: row for row in section.rows}
    pages = extent(ranking.sample)
    leaders = [name for name in ranking.values if ranking.rank(name) == 1]
    if not leaders:
        yield f"No extractor can be ranked by {ranking.metric} on {pages}."
        return
    score = f"{ranking.metric} {ranking.values[leaders[0]]:.3f} out of 1"
    names = _names(leaders, rows)
    subject = "keeping structure" if ranking.metric == STRUCTURE else "getting the right text"
    if len(ranking.values) == 1:
        yield f"{names} scores {score} at {subject}, on {pages}."
        if any(row.developed_here for row in section.rows):
            yield "No other extractor is ranked here."
    elif len(leaders) == len(ranking.values):
        yield f"{names} score the same at {subject}: {score}, on {pages}."
    else:
        verb = "leads" if len(leaders) == 1 else "lead together"
        yield f"{names} {verb} at {subject}: {score}, on {pages}."
        yield from _lead(ranking, leaders, rows)


def _lead(ranking: Ranking, leaders: Sequence[str], rows: Mapping[str, Row]) -> Iterator[str]:
    tests = [test for test in ranking.leads if test.second not in leaders]
    nearest, *rest = tests
    gap = nearest.difference.value
    size = f"{gap:.3f}" if round(gap, 3) else "less than 0.001"
    by_chance = nearest.p >= ALPHA
    could = "could be" if by_chance else "is unlikely to be"
    yield (
        f"That is {size} ahead of {label(rows[nearest.second])}, "
        f"a gap that {could} chance ({cells.p_is(nearest.p)})."
    )
    close = [test.second for test in rest if test.p >= ALPHA]
    if close:
        gaps = f"gap{'s' * (len(close) > 1)} to {_names(close, rows)}"
        yield f"So could the {gaps}." if by_chance else f"But the {gaps} could be."
    behind = [test.second for test in rest if test.p < ALPHA]
    if len(behind) == 1:
        yield f"{_names(behind, rows)} is clearly behind."
    elif behind:
        yield f"The other {len(behind)} are clearly behind."


def _without_gold(section: Section) -> Iterator[str]:
    yield (
        "Nothing says which extractor is right: there is no gold (the text to score against) "
        f"for {extent(section.sample)}."
    )
    rivals = {row.label for row in section.rows if row.name != FLOOR}
    pairs = [pair for pair in section.agreement if {pair.first, pair.second} <= rivals]
    overlaps = [p.word_overlap for p in pairs or section.agreement if p.word_overlap is not None]
    if overlaps:
        yield f"On average, two extractors share {np.mean(overlaps):.1%} of their words."
    if disputed := most_disputed(section, 1):
        yield f"They differ most on page {disputed[0][0]}."


def _names(labels: Sequence[str], rows: Mapping[str, Row]) -> str:
    return cells.listed([label(rows[name]) for name in labels], NAMED)
