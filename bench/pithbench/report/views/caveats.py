"""What a reader must know before trusting the answer, the weightiest first."""

from collections.abc import Iterator

from pithbench.report.compute.drafts import Drafts
from pithbench.report.compute.model import Section
from pithbench.report.views.names import label
from pithbench.tables.cells import listed, plural

NAMED = 3
# Below this many sites or pages, a ranking rests on little.
FEW_UNITS = 20

_REAL_ONES = "For real ones: pithbench run aeb"
_OWN_PAGES = {
    "fixtures": f"These are generated pages, made to trip extractors. {_REAL_ONES}",
    "structured": f"These are generated pages, rich in code, tables and formulas. {_REAL_ONES}",
    "reported": "These pages are our own reproductions of bug reports, and not typical ones.",
}
_OWN_PAGES["reported-2"] = _OWN_PAGES["reported"]


def caveats(section: Section) -> Iterator[str]:
    if section.corpus.name in _OWN_PAGES and not section.slice:
        yield _OWN_PAGES[section.corpus.name]
    yield from drafted_gold(section.drafts, section.gold_pages)
    yield from _home_ground(section)
    if len({row.column.output for row in section.rows}) > 1:
        yield "Text runs and Markdown runs are mixed here; each name says which it is from."
    yield from _thin_evidence(section)
    if any(page["tags"].get("selection") == "disputed" for page in section.pages):
        yield "The sample is biased: these pages were picked because extractors disagree on them."
    if failing := sorted((row for row in section.rows if row.failed), key=lambda row: -row.failed):
        counts = listed([f"{label(row)} on {plural(row.failed, 'page')}" for row in failing], NAMED)
        yield f"Failed: {counts}." + " A failure counts as empty output." * bool(section.headline)
    if names := [label(row) for row in section.rows if row.metadata_errors]:
        yield f"On some pages, {listed(names, NAMED)} gave the text but failed on its metadata."
    if section.headline and (bare := len(section.pages) - section.gold_pages):
        yield f"Not counted: {plural(bare, 'page')} without gold for {section.headline}."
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


def _home_ground(section: Section) -> Iterator[str]:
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
    ranking = section.rankings.get(section.headline or "")
    if ranking is None:
        return
    sample = ranking.sample
    units = plural(sample.units, sample.unit)
    if ranking.powerless:
        remedy = " To ask about these sites alone: report --resample pages"
        yield (
            f"With {units} and {len(ranking.values)} extractors, no gap can be told from chance."
            + remedy * (sample.by_site and sample.pages > sample.units)
        )
    elif sample.units < FEW_UNITS:
        yield f"With only {units}, the figures are rough."
    if section.resampling == "one site" and section.corpus.name not in _OWN_PAGES:
        yield "All pages are from one site, so this says nothing of other sites."


def _damaged_pages(section: Section) -> Iterator[str]:
    corpus = section.corpus
    if corpus.truncated:
        yield f"The corpus has {plural(corpus.truncated, 'page')} whose HTML is cut off."
    if corpus.past_limits:
        yield f"{plural(corpus.past_limits, 'page')} could not be scored in full within the limits."
