"""Compare two sides, page by page."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pithbench import stats
from pithbench.comparison import pairing
from pithbench.comparison.diff import word_diff
from pithbench.comparison.export import render_comparison
from pithbench.comparison.gate import Gate, violations
from pithbench.comparison.model import BlockChange, Outcome, PageChange, Pair
from pithbench.errors import InputError
from pithbench.figure import Change
from pithbench.report.compute.rows import headline_metric, metric_of, metric_pages
from pithbench.runs.columns import Column, Mask, block_ids, load_column, page_kinds
from pithbench.runs.differences import handshake_differences
from pithbench.runs.files import Json
from pithbench.runs.store import Run
from pithbench.score import METRICS

UNASKED_DIFF_LINES = 20
QUOTED_CHARS = 70


class Comparison(Outcome):
    def render(self, format: str = "text") -> str:
        """The comparison as text, markdown, csv, json or latex."""
        return render_comparison(self, format)

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def compare(
    base: Run | str | Path,
    new: Run | str | Path | None = None,
    *,
    gate: Gate = Gate(),  # noqa: B008 - frozen
    metric: str | None = None,
    pages: Collection[str] = (),
) -> Comparison:
    """Compare two runs. Write `RUN:SPEC` for one extractor; a run of two needs no `new`.

    Pages are judged by `metric`: by default the corpus's published one, else the headline.
    `pages` asks for those pages' word diffs; by default the page that lost most has one.
    """
    old = pairing.open_side(base)
    old, current = pairing.both_of(old) if new is None else (old, pairing.open_side(new))
    corpora = pairing.pair_corpora(old.run, current.run)
    extractors, unpaired = pairing.pair_extractors(old, current)
    if pages and not (old.run.has_outputs and current.run.has_outputs):
        raise InputError("a word diff needs both sides' outputs; compare runs, not baselines")
    pairs, unknown = [], set(pages)
    for old_corpus, corpus in corpora:
        records = list(old.run.pages(old_corpus))
        found = {page: _page_id(page, records) for page in pages}
        asked = [page_id for page_id in found.values() if page_id]
        unknown -= {page for page in found if found[page]}
        for was, now in extractors:
            before = load_column(old.run, old_corpus, was, records)
            pair = _pair(before, load_column(current.run, corpus, now, records), records, metric)
            pairs.append(replace(pair, diffs=_diffs(pair, asked if pages else None)))
    if unknown:
        raise InputError(
            f"no one page is called {min(unknown)}; give its id, or enough of its start"
        )
    return Comparison(pairs, unpaired, violations(pairs, gate))


def _page_id(typed: str, records: Sequence[Json]) -> str | None:
    ids: list[str] = [record["id"] for record in records if record["id"].startswith(typed)]
    return typed if typed in ids else ids[0] if len(ids) == 1 else None


def _pair(base: Column, new: Column, pages: Sequence[Json], wanted: str | None) -> Pair:
    def ids(mask: Mask) -> list[str]:
        return [pages[at]["id"] for at in np.flatnonzero(mask).tolist()]

    changes = dict(_changes(base, new, pages))
    metric = _page_metric(base, changes, wanted)
    moved, ties = [], 0
    if metric:
        before, after = base.page_scores(metric), new.page_scores(metric)
        ties = int((before == after).sum())
        moved = [
            PageChange(pages[at]["id"], float(before[at]), float(after[at]))
            for at in np.flatnonzero(np.abs(after - before) > 0).tolist()
        ]
    failing = new.failed & ~base.failed
    timed = ~np.isnan(base.cost("cpu_ms") + new.cost("cpu_ms"))
    base_cpu = base.cost("cpu_ms")[timed].sum()
    return Pair(
        base=base,
        new=new,
        metric=metric,
        changes=changes,
        changed_pages=ids(base.digest != new.digest),
        ties=ties,
        moved=sorted(moved, key=lambda page: page.difference),
        new_failures=dict(zip(ids(failing), new.status[failing].tolist(), strict=True)),
        mended_failures=ids(base.failed & ~new.failed),
        lost_determinism=ids(base.stable & ~new.stable),
        newly_leaked=_new_blocks(base, new, pages, "leaked"),
        newly_lost=_new_blocks(base, new, pages, "lost"),
        environment=handshake_differences(base.extractor.handshake, new.extractor.handshake),
        cpu_ratio=float(new.cost("cpu_ms")[timed].sum() / base_cpu) if base_cpu else None,
        diffs={},
    )


def _changes(base: Column, new: Column, pages: Sequence[Json]) -> Iterator[tuple[str, Change]]:
    masks = metric_pages(base, np.ones(len(pages), dtype=bool), page_kinds(pages))
    for key, mask in masks.items():
        metric = METRICS[metric_of(key)]
        split = any(other.startswith(f"{key}:") for other in masks)
        if split or metric.name not in new.terms or metric.name == "unjudged-words":
            continue
        terms = [side.terms[metric.name][mask] for side in (base, new)]
        found = stats.paired(metric, *terms)
        if not np.isnan(found.value):
            yield key, found


def _page_metric(base: Column, changes: Collection[str], wanted: str | None) -> str | None:
    scores = [name for name in changes if name in METRICS and METRICS[name].higher_is_better]
    if wanted is not None and wanted not in scores:
        raise InputError(
            f"the pages of {base.corpus.name} cannot be judged by {wanted}; "
            f"use one of {', '.join(scores) or 'them with gold'}"
        )
    headline = headline_metric(base, np.ones(len(base.status), dtype=bool))
    return next((n for n in (wanted, base.corpus.published_metric, headline) if n in scores), None)


def _new_blocks(base: Column, new: Column, pages: Sequence[Json], key: str) -> list[BlockChange]:
    exact = {page["id"] for page in pages if page.get("sentinel")}
    known = {s["id"]: s[key] for s in base.run.scores(base.corpus, base.extractor) if key in s}
    found = []
    for score in new.run.scores(new.corpus, new.extractor):
        page = score["id"]
        before = set(block_ids(known.get(page, {})))
        for place, blocks in score.get(key, {}).items():
            found += [BlockChange(page, b, place, page in exact) for b in blocks if b not in before]
    source = next((side for side in (new, base) if side.run.has_outputs), None)
    derived = {(block.page, block.block) for block in found if not block.exact}
    if not derived or source is None:
        return found
    texts = {
        (labels["id"], block): text[:QUOTED_CHARS].replace("\n", " / ")
        for labels in source.run.labels(source.corpus)
        for block, _, _, text in labels["blocks"]
        if (labels["id"], block) in derived
    }
    return [replace(block, text=texts.get((block.page, block.block))) for block in found]


def _diffs(pair: Pair, asked: list[str] | None) -> dict[str, str]:
    pages = [page.page for page in pair.losses[:1]] if asked is None else asked
    sides = (pair.base, pair.new)
    if not pages or not all(side.run.has_outputs for side in sides):
        return {}
    old, new = (
        {
            r["id"]: r["text"]
            for r in side.run.outputs(side.corpus, side.extractor)
            if r["id"] in pages
        }
        for side in sides
    )
    most = UNASKED_DIFF_LINES if asked is None else None
    return {page: word_diff(old[page], new[page], most) for page in pages}
