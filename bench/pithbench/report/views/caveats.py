"""What a reader must know before trusting the answer, the weightiest first."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from pithbench import stats
from pithbench.report.compute.drafts import Drafts
from pithbench.report.compute.model import Section
from pithbench.report.views.names import label
from pithbench.tables.cells import listed, plural

NAMED = 3
# Below this many sites or pages, a ranking rests on little.
FEW_UNITS = 20
# A loss this large on one site is named, though the site may have few pages.
MUCH_WORSE = 0.1

_REAL_ONES = "For real ones: pithbench run aeb"
_OWN_PAGES = {
    "fixtures": f"These are generated pages, made to trip extractors. {_REAL_ONES}",
    "structured": f"These are generated pages, rich in code, tables and formulas. {_REAL_ONES}",
    "reported": "These pages are our own reproductions of bug reports, and not typical ones.",
}
_OWN_PAGES["reported-2"] = _OWN_PAGES["reported-3"] = _OWN_PAGES["reported"]


def caveats(section: Section) -> Iterator[str]:
    if section.corpus.name in _OWN_PAGES and not section.slice:
        yield _OWN_PAGES[section.corpus.name]
    yield from drafted_gold(section.drafts, section.gold_pages)
    yield from _unconfirmed_rules(section)
    yield from _developed_here(section)
    if len({row.column.output for row in section.rows}) > 1:
        yield "Text runs and Markdown runs are mixed here; each name says which it is from."
    yield from _thin_evidence(section)
    yield from _weak_sites(section)
    if any(page["tags"].get("selection") == "disputed" for page in section.pages):
        yield "The sample is biased: these pages were picked because extractors disagree on them."
    if failing := sorted((row for row in section.rows if row.failed), key=lambda row: -row.failed):
        counts = listed([f"{label(row)} on {plural(row.failed, 'page')}" for row in failing], NAMED)
        yield f"Failed: {counts}." + " A failure counts as empty output." * bool(section.headline)
    if names := [label(row) for row in section.rows if row.metadata_errors]:
        yield f"On some pages, {listed(names, NAMED)} gave the text but failed on its metadata."
    yield from _without_gold(section)
    if not section.slice:
        yield from _damaged_pages(section)


def drafted_gold(drafts: Drafts, gold_pages: int) -> Iterator[str]:
    drafters = listed(drafts.drafted_by, NAMED) or "extractors"
    if drafts.unedited is None:
        yield (
            f"The gold was drafted by {drafters}, and how much of it is unedited was not recorded. "
            "Unedited drafts measure agreement with the drafters, not accuracy."
        )
    elif drafts.unedited:
        pages = plural(max(gold_pages, drafts.unedited), "page")
        yield (
            f"The gold of {drafts.unedited:,} of {pages} "
            f"is unedited drafts, the vote of {drafters}. On those, a score measures agreement "
            "with the drafters, not accuracy."
        )
    elif drafts.edited:
        yield f"The gold holds no unedited drafts; {drafts.edited:,} by {drafters} were edited."


def _unconfirmed_rules(section: Section) -> Iterator[str]:
    if count := section.drafts.unconfirmed:
        voters = listed(section.drafts.voters, NAMED)
        yield (
            f"The gold of {count:,} of {plural(section.gold_pages, 'page')} comes from unconfirmed "
            + "site rules"
            + f", inferred from the votes of {voters}" * bool(voters)
            + ". Check each rule, and set confirmed = true."
        )


def _without_gold(section: Section) -> Iterator[str]:
    states = section.rows[0].column.rule_state[section.positions]
    causes = {"unmatched": "No rule matches", "none": "There is no rule for"}
    for state, cause in causes.items():
        if at := np.flatnonzero(states == state).tolist():
            hosts = Counter(section.pages[each].get("host", "no address") for each in at)
            named = listed([host for host, _ in hosts.most_common()], NAMED)
            yield f"{cause} {plural(len(at), 'page')} ({named}), left without gold text."
    bare = len(section.pages) - section.gold_pages
    if section.gold_pages and bare > np.isin(states, list(causes)).sum():
        yield f"Not counted: {plural(bare, 'page')} without gold for {section.headline}."


def _developed_here(section: Section) -> Iterator[str]:
    if section.headline is None:
        return
    if rows := [row for row in section.rows if row.developed_here]:
        scores = [
            label(row) + (f" ({f.value:.3f})" if (f := row.figures.get(section.headline)) else "")
            for row in rows
        ]
        was, is_ = ("was", "is") if len(rows) == 1 else ("were", "are")
        unseen = next(filter(None, (r.handshake.unseen.get(section.corpus.name) for r in rows)), "")
        remedy = f" For unseen pages: --where {unseen}" * bool(unseen and not section.slice)
        seen = [row.column.seen[section.positions].all() for row in rows]
        yield (
            f"{listed(scores, NAMED)} {was} developed or trained on "
            f"{'these' if all(seen) else 'some of these'} pages, "
            f"and so {is_} not ranked.{remedy}"
        )
    if names := [label(row) for row in section.rows if row.cross_validated]:
        yield f"The figures of {listed(names, NAMED)} are cross-validated by site."


def _thin_evidence(section: Section) -> Iterator[str]:
    if (ranking := section.ranking) is None:
        return
    sample, units = ranking.sample, plural(ranking.sample.units, ranking.sample.unit)
    if sample.within_sites:
        these = f"these {sample.sites} sites" if sample.sites > 1 else "this site"
        yield (
            f"With under {stats.FEW_SITES} sites, this answer is about {these} only."
            + " For each one: report --by site" * (not section.slice)
        )
    elif section.resampling == "one site" and section.corpus.name not in _OWN_PAGES:
        yield "All pages are from one site, so this says nothing of other sites."
    if sample.units < stats.FEWEST_UNITS and len(ranking.values) > 1:
        yield f"With only {units}, no gap can be told from chance."
    elif sample.units < FEW_UNITS:
        yield f"With only {units}, the figures are rough."
    elif ranking.having("level") and (share := stats.missable(sample.units)) > ranking.margin:
        yield f"Level on {units} leaves room for a fault on one {sample.unit} in {1 / share:.0f}."


def _weak_sites(section: Section) -> Iterator[str]:
    labels = {row.label: label(row) for row in section.rows}
    for leader in section.ranking.having("best")[:1] if section.ranking else ():
        weak = [
            f"{site} ({own.values[leader]:.3f}, against {own.values[best]:.3f} for {labels[best]})"
            for site, own in section.by_site.items()
            if own.placings[leader].loss.value >= MUCH_WORSE
            for best in own.having("best")[:1]
        ]
        if weak:
            yield f"{labels[leader]} does much worse on {listed(weak, len(weak))}."


def _damaged_pages(section: Section) -> Iterator[str]:
    corpus = section.corpus
    if corpus.truncated:
        yield f"The corpus has {plural(corpus.truncated, 'page')} whose HTML is cut off."
    if corpus.past_limits:
        yield f"{plural(corpus.past_limits, 'page')} could not be scored in full within the limits."
