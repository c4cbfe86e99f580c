"""Gather one or more runs into a report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from pithbench import stats, tags
from pithbench.errors import InputError
from pithbench.report.compute import agreement, ranking
from pithbench.report.compute.columns import (
    Column,
    Mask,
    at_shared_versions,
    load_column,
    shared_pages,
)
from pithbench.report.compute.commands import reproducing
from pithbench.report.compute.drafts import count_drafts, with_rules
from pithbench.report.compute.model import ChosenPages, Findings, Ranking, Row, Section
from pithbench.report.compute.rows import build_row, headline_metric, metric_of, ranked_metrics
from pithbench.report.compute.scope import PageScope, resampling, whole
from pithbench.report.compute.sites import SITE_TAG, SiteNames
from pithbench.runs.plan.differences import require_comparable
from pithbench.runs.store.manifest import CorpusRecord
from pithbench.runs.store.run import Run
from pithbench.score import METRICS

MOST_SLICES = 200
UNTAGGED = "(none)"
UNITS = ("sites", "pages")
OWN_SIGNATURES = {
    "determinism": "determinism|v1|bytes",
    "cpu-ms": "cpu-ms|v1|mean",
    "wall-ms": "wall-ms|v1|mean",
    "prompt-tokens": "prompt-tokens|v1|mean|counted:server",
    "completion-tokens": "completion-tokens|v1|mean|counted:server",
}


@dataclass(frozen=True)
class _Results:
    """All that the runs hold of one corpus, by the rows' labels."""

    columns: dict[str, Column]
    overlaps: agreement.Overlaps
    where: dict[str, list[str]]
    sites: SiteNames
    margin: float


def gather(
    runs: Sequence[Run],
    by: str | None,
    where: tags.Where | None,
    resample: str | None,
    margin: float,
) -> Findings:
    if not 0 <= margin < 1:
        raise InputError(f"the margin is {margin}; give a loss in score from 0 to below 1, as 0.02")
    if resample not in (*UNITS, None):
        raise InputError(f"cannot resample {resample}; use one of {', '.join(UNITS)}")
    opened = list({run.path.resolve(): run for run in runs}.values())
    wanted = tags.normal_where(where)
    corpora: dict[str, list[tuple[Run, CorpusRecord]]] = {}
    for run in opened:
        for corpus in run.manifest.corpora:
            corpora.setdefault(corpus.name, []).append((run, corpus))
    sections = [
        section
        for parts in corpora.values()
        for section in _sections(parts, by, wanted, resample, margin)
    ]
    if not sections or (by and not any(section.slice for section in sections)):
        lacking = f"the tag {by}" if sections else " and ".join(tags.conditions(wanted))
        pages = (page for (run, corpus), *_ in corpora.values() for page in run.pages(corpus))
        raise InputError(f"no page has {lacking}; {tags.describe(p['tags'] for p in pages)}")
    return Findings(opened, sections, reproducing(opened, by, wanted, resample, margin))


def _sections(
    parts: list[tuple[Run, CorpusRecord]],
    by: str | None,
    where: dict[str, list[str]],
    resample: str | None,
    margin: float,
) -> Iterator[Section]:
    runs = at_shared_versions(*(run for run, _ in parts))
    parts = [(run, corpus) for run, (_, corpus) in zip(runs, parts, strict=True)]
    for other in parts[1:]:
        require_comparable(parts[0], other)
    pages = shared_pages(parts)
    choice = tags.choose(where, (page["id"] for page in pages))
    sites = SiteNames(pages)
    asks_for_site = SITE_TAG in map(str.casefold, [by or "", *where])
    tags_of = sites.tags if asks_for_site else itemgetter("tags")
    holds = (choice.holds(page["id"], tags_of(page)) for page in pages)
    chosen = np.fromiter(holds, bool) if where else np.ones(len(pages), bool)
    if not chosen.any():
        return
    columns = _labelled(
        [
            load_column(run, record, extractor, pages)
            for run, record in parts
            for extractor in run.manifest.extractors
        ]
    )
    results = _Results(columns, agreement.Overlaps(columns, pages), where, sites, margin)
    scope = whole(pages, resample)
    yield _section(results, replace(scope, chosen=chosen), None)
    if by:
        for value, mask in _slices(map(tags_of, pages), chosen, by).items():
            yield _section(results, replace(scope, chosen=mask), (by, value))


def _slices(page_tags: Iterable[Mapping[str, str]], chosen: Mask, by: str) -> dict[str, Mask]:
    values = [tags.tag_value(own, by) or UNTAGGED for own in page_tags]
    folded = np.array([value.casefold() for value in values])
    spellings = dict(zip(reversed(folded.tolist()), reversed(values), strict=True))
    present = sorted(set(folded[chosen].tolist()))
    if len(present) > MOST_SLICES:
        raise InputError(
            f"the tag {by} has {len(present)} values, and --by shows at most {MOST_SLICES}; "
            "narrow it with --where"
        )
    if present == [UNTAGGED]:
        return {}
    return {spellings[value]: chosen & (folded == value) for value in present}


def _labelled(columns: list[Column]) -> dict[str, Column]:
    """A row is called by its name or SPEC; the version, or else the run, tells equal ones apart.

    Where text runs and Markdown runs meet, every row says which it is from.
    """
    mixed = len({column.output for column in columns}) > 1
    names = [c.extractor.shown + f" [{c.output}]" * mixed for c in columns]
    versions = [column.extractor.handshake.version for column in columns]
    by_name, by_version = Counter(names), Counter(zip(names, versions, strict=True))
    labelled = {}
    for name, version, column in zip(names, versions, columns, strict=True):
        distinction = version if by_version[name, version] == 1 else column.run.path
        labelled[name if by_name[name] == 1 else f"{name} ({distinction})"] = column
    return labelled


def _section(results: _Results, scope: PageScope, slice_: tuple[str, str] | None) -> Section:
    columns, chosen = results.columns, scope.chosen
    first = next(iter(columns.values()))
    pages = ChosenPages(scope.pages, np.flatnonzero(chosen))
    drafts = count_drafts((column.corpus for column in columns.values()), scope.pages, pages)
    drafts = with_rules(drafts, columns.values(), chosen)
    rows = [build_row(label, column, scope, drafts) for label, column in columns.items()]
    headline = headline_metric(first, chosen)
    rankings = {}
    if headline:
        metrics = ranked_metrics(rows, headline)
        rankings = {metric: ranking.rank(rows, metric, scope, results.margin) for metric in metrics}
        rows = ranking.best_first(rows, headline)
    history = ranking.histories(rows)
    shown = history[0] if history and len(history[0]) == len(rows) else rows
    sample = rankings[headline].sample if headline else scope.sample(chosen)
    conditions = [*tags.conditions(results.where), *(["=".join(slice_)] if slice_ else [])]
    return Section(
        corpus=first.corpus,
        slice=slice_,
        where=results.where,
        pages=pages,
        gold_pages=sample.pages if headline and METRICS[headline].needs != "queries" else 0,
        headline=headline,
        signatures=_signatures(rows, [f"corpus:{first.corpus.fingerprint}", *conditions]),
        rows=shown,
        sample=sample,
        resampling=resampling([column.run for column in columns.values()], scope, sample),
        drafts=drafts,
        rankings=rankings,
        agreement=agreement.pairwise(shown, results.overlaps, chosen),
        disagreement=agreement.disagreement(shown, results.overlaps, chosen),
        verdict=ranking.verdict(rows, rankings),
        by_site=_by_site(results, rows, rankings[headline], scope) if headline else {},
        history=history,
    )


def _by_site(
    results: _Results, rows: Sequence[Row], overall: Ranking, scope: PageScope
) -> dict[str, Ranking]:
    """The largest site first."""
    few = 1 < overall.sample.sites < stats.FEW_SITES
    if scope.sites is None or not few or len(overall.values) < 2:
        return {}
    numbers, sizes = np.unique(scope.sites[overall.judged & (scope.sites >= 0)], return_counts=True)
    found = {}
    for number in numbers[np.argsort(-sizes, kind="stable")]:
        own = replace(scope, chosen=overall.judged & (scope.sites == number))
        name = results.sites.of(scope.pages[int(own.chosen.argmax())]) or ""
        found[name] = ranking.rank(rows, overall.metric, own, overall.margin)
    return found


def _signatures(rows: Sequence[Row], suffix: list[str]) -> dict[str, str]:
    stored = OWN_SIGNATURES.copy()
    used = set()
    for row in rows:
        stored |= row.column.run.manifest.metrics
        used |= {*map(metric_of, row.figures), *row.server_tokens, *row.timings}
    return {name: "|".join([stored[name], *suffix]) for name in stored if name in used}
