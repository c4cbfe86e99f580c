"""The answer in words: who leads, by how much, and where the others stand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pithbench.report.compute.model import FLOOR, Ranking, Row, Section
from pithbench.report.compute.ranking import FASTEST
from pithbench.report.views.agreement import most_disputed
from pithbench.report.views.caveats import NAMED, caveats
from pithbench.report.views.conduct import total_failures
from pithbench.report.views.names import label
from pithbench.report.views.resampling import extent
from pithbench.score import METRICS
from pithbench.tables import cells
from pithbench.tables.table import Table

# A smaller ratio of times may be noise.
MUCH_FASTER = 1.2


@dataclass(frozen=True)
class Answer:
    """Plain sentences. There is a finding for each ranking, after any failure on every page."""

    findings: Sequence[str]
    caveats: Sequence[str]


def answer(section: Section) -> Answer:
    findings = [" ".join(_finding(section, ranking)) for ranking in section.rankings.values()]
    findings = findings or [" ".join(_without_gold(section))]
    if failures := list(total_failures(section)):
        remedy = "Once that is mended, repeat the run with --retry-failed."
        findings.insert(0, " ".join([*failures, remedy]))
    return Answer(findings, list(caveats(section)))


def table(section: Section) -> Table:
    found = answer(section)
    notes = [*found.findings, *found.caveats]
    return Table(f"{section.title}: the answer", [], [], notes, key="answer")


def _finding(section: Section, ranking: Ranking) -> Iterator[str]:
    rows = {row.label: row for row in section.rows}
    if section.drafts.unconfirmed and METRICS[ranking.metric].needs != "queries":
        yield "A provisional verdict:"
    pages = extent(ranking.sample)
    if METRICS[ranking.metric].needs == "queries":
        total = max(f.total or 0 for row in section.rows if (f := row.figures.get(ranking.metric)))
        pages = f"{total:,} {'query' if total == 1 else 'queries'} about {pages}"
    leaders = ranking.having("best")
    if not leaders:
        yield f"No extractor can be ranked by {ranking.metric} on {pages}."
        return
    score = f"{ranking.metric} {ranking.values[leaders[0]]:.3f} out of 1"
    names = _names(leaders, rows)
    subject = METRICS[ranking.metric].ranks
    if len(ranking.values) == 1:
        yield f"{names} scores {score} at {subject}, on {pages}."
        if any(row.developed_here for row in section.rows):
            yield "No other extractor is ranked here."
    elif len(leaders) == len(ranking.values):
        yield f"{names} score the same at {subject}: {score}, on {pages}."
    else:
        verb = "leads" if len(leaders) == 1 else "lead together"
        yield f"{names} {verb} at {subject}: {score}, on {pages}."
        yield from _others(ranking, rows)
        yield from _cheaper(section, ranking, rows)


def _others(ranking: Ranking, rows: Mapping[str, Row]) -> Iterator[str]:
    nearest = ranking.having("level", "undecided", "behind")[0]
    gap = ranking.placings[nearest].loss.value
    size = f"{gap:.3f}" if round(gap, 3) else "less than 0.001"
    yield f"That is {size} ahead of {label(rows[nearest])}."
    if level := ranking.having("level"):
        yield f"{_are(level, rows)} level: surely less than {ranking.margin:g} behind."
    if undecided := ranking.having("undecided"):
        counts = sorted({more for name in undecided if (more := ranking.placings[name].more)})
        span = " to ".join(f"{count:,}" for count in sorted({*counts[:1], *counts[-1:]}))
        units = ranking.sample.unit + "s" * (counts != [1])
        remedy = f": about {span} more {units} would decide" * bool(counts)
        yield f"{_are(undecided, rows)} undecided{remedy}."
    if behind := ranking.having("behind"):
        many = len(behind) > NAMED
        yield f"The other {len(behind)} are behind." if many else f"{_are(behind, rows)} behind."


def _cheaper(section: Section, ranking: Ranking, rows: Mapping[str, Row]) -> Iterator[str]:
    choices = {(choice.metric, choice.ranked_by): choice for choice in section.verdict.values()}
    choice = choices.get((FASTEST, ranking.metric))
    if choice and ranking.standing(choice.label) == "level":
        fast, best = rows[choice.label], rows[ranking.having("best")[0]]
        if fast.time and best.time and best.time.mean >= MUCH_FASTER * fast.time.mean > 0:
            ratio = best.time.mean / fast.time.mean
            yield f"For speed, take {label(fast)}: {ratio:.1f} times as fast as {label(best)}."


def _are(labels: Sequence[str], rows: Mapping[str, Row]) -> str:
    return f"{_names(labels, rows)} {'is' if len(labels) == 1 else 'are'}"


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
