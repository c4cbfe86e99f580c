"""Set one extractor's results against another's, metric by metric and page by page."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from sys import intern

import numpy as np

from pithbench import stats
from pithbench.comparison.matching import Matching
from pithbench.comparison.model import BlockChange, Measured, Pair, is_gated
from pithbench.comparison.outputs import output_changes
from pithbench.errors import InputError
from pithbench.report.compute.columns import Column, Mask, block_ids
from pithbench.report.compute.drafts import count_drafts
from pithbench.report.compute.rows import HEADLINES, headline_metric, metric_of, metric_pages
from pithbench.report.compute.scope import PageScope, resampling
from pithbench.runs.plan.differences import output_differences
from pithbench.score import METRICS
from pithbench.storage.files import Json

QUOTED_CHARS = 70


def measure_pair(
    base: Column, new: Column, scope: PageScope, matching: Matching, wanted: str | None
) -> Pair:
    pages, ids = scope.pages, partial(_ids, scope)
    same = np.fromiter((matching.is_same(page["id"]) for page in pages), bool, len(pages))
    measured = _measured(base, new, scope, scope.chosen)
    unedited = measured if same.all() else _measured(base, new, scope, same)
    metric = _page_metric(base, measured, wanted)
    sample = measured[metric].sample if metric else scope.sample(scope.chosen)
    failing, changed = new.failed & ~base.failed, base.digest != new.digest
    was, now = base.cost("cpu_ms"), new.cost("cpu_ms")
    timed = ~np.isnan(was + now)
    differs = changed.any() or not same.all() or any(each.moved for each in measured.values())
    hosts = _hosts(matching, pages) if differs else []
    judges = _judges(base, new, metric)
    page_losses = {}
    for name, judged in judges.items():
        if name in unedited:
            own = set(ids(judged & same))
            page_losses[name] = [page for page in unedited[name].losses if page.page in own]
    manifests = base.run.manifest, new.run.manifest
    asked = all("metadata" in manifest.settings.extras for manifest in manifests)
    had_metadata = (base.metadata_digest != b"") & ~new.failed & asked
    had_metadata &= ~base.judged("title-accuracy")
    return Pair(
        base=base,
        new=new,
        matching=matching,
        metric=metric,
        measured=measured,
        unedited=unedited,
        page_losses=page_losses,
        only_in_base=_only_in_base(base, new, scope, same),
        hosts=hosts,
        output_changes=output_changes(base, new, matching, pages, hosts, judges),
        sample=sample,
        resampling=resampling([base.run, new.run], scope, sample),
        drafts=count_drafts([base.corpus, new.corpus], pages, pages),
        changed_pages=ids(changed),
        new_failures=dict(zip(ids(failing), new.status[failing].tolist(), strict=True)),
        mended_failures=ids(base.failed & ~new.failed),
        new_metadata_errors=ids(new.metadata_failed & ~base.metadata_failed),
        had_metadata=int(had_metadata.sum()),
        lost_metadata=ids(had_metadata & (new.metadata_digest == b"")),
        lost_determinism=ids(base.stable & ~new.stable),
        unstable=(
            int(np.sum(~base.stable)) if base.repeated.any() else None,
            int(np.sum(~new.stable)),
        ),
        newly_leaked=_new_blocks(base, new, pages, matching, "leaked"),
        newly_lost=_new_blocks(base, new, pages, matching, "lost"),
        environment=output_differences(
            base.extractor.handshake, new.extractor.handshake, *manifests
        ),
        cpu_ratio=float(now[timed].sum() / was[timed].sum()) if was[timed].any() else None,
    )


def _hosts(matching: Matching, pages: Iterable[Json]) -> list[str | None]:
    """Each page's host in the base, if known: a consent wall may redirect it to another host."""
    old, now = (
        {page["id"]: intern(page["host"]) for page in run.pages(corpus) if "host" in page}
        for run, corpus in (matching.base, matching.new)
    )
    return [old.get(matching.base_id(page["id"])) or now.get(page["id"]) for page in pages]


def _judges(base: Column, new: Column, metric: str | None) -> dict[str, Mask]:
    """The pages that each metric judges one by one: `metric`, or else another that they have."""
    judges, left = {}, np.ones(len(base.failed), bool)
    for name in dict.fromkeys(filter(None, (metric, *HEADLINES))):
        judges[name] = left & base.judged(name) & new.judged(name)
        left &= ~judges[name]
    return judges


def _only_in_base(base: Column, new: Column, scope: PageScope, same: Mask) -> dict[str, str]:
    """Each gated metric that only the base has, with a page on which it does.

    An edit can take a table from a page, so an edited page counts only if all lost the metric.
    """
    found = {}
    for name in base.terms:
        if name in HEADLINES or is_gated(name):
            lost = base.judged(name) & ~new.judged(name)
            is_scored = name in new.run.manifest.metrics
            if name in new.terms or (is_scored and METRICS[name].of_markdown):
                lost &= same
            if lost.any():
                found[name] = scope.pages[int(lost.argmax())]["id"]
    return found


def _ids(scope: PageScope, mask: Mask) -> list[str]:
    return [scope.pages[at]["id"] for at in np.flatnonzero(mask).tolist()]


def quoted(text: str) -> str:
    return text[:QUOTED_CHARS].replace("\n", " / ")


def _measured(base: Column, new: Column, scope: PageScope, chosen: Mask) -> dict[str, Measured]:
    masks, found = metric_pages(base, chosen, scope.kinds), {}
    for key, judged in masks.items():
        metric = METRICS[metric_of(key)]
        mask = judged & new.judged(metric.name)
        split = any(other.startswith(f"{key}:") for other in masks)
        if split or not mask.any() or metric.name == "unjudged-words":
            continue
        was, now = (side.terms[metric.name][mask] for side in (base, new))
        change = stats.paired(metric, was, now, scope.groups(mask))
        if np.isnan(change.value):
            continue
        scores = base.page_scores(metric.name)[mask], new.page_scores(metric.name)[mask]
        places, ids = np.flatnonzero(mask), _ids(scope, mask)
        found[key] = Measured(metric, change, scope.sample(mask), places, ids, (was, now), scores)
    return found


def _page_metric(base: Column, changes: Collection[str], wanted: str | None) -> str | None:
    scores = [name for name in changes if name in METRICS and METRICS[name].higher_is_better]
    if wanted is not None and wanted not in scores:
        raise InputError(
            f"the pages of {base.corpus.name} cannot be judged by {wanted}; "
            f"use one of {', '.join(scores) or 'them with gold'}"
        )
    headline = headline_metric(base, np.ones(len(base.failed), dtype=bool))
    return next((n for n in (wanted, base.corpus.published_metric, headline) if n in scores), None)


def _new_blocks(
    base: Column, new: Column, pages: Iterable[Json], matching: Matching, key: str
) -> list[BlockChange]:
    """An edited page numbers its blocks anew, so it has none."""
    exact = {page["id"] for page in pages if page.get("sentinel")}
    known = {s["id"]: s[key] for s in base.run.scores(base.corpus, base.extractor) if key in s}
    found = []
    for score in new.run.scores(new.corpus, new.extractor):
        page = score["id"]
        before = set(block_ids(known.get(page, {})))
        for place, blocks in score.get(key, {}).items() if matching.is_same(page) else ():
            found += [BlockChange(page, b, place, page in exact) for b in blocks if b not in before]
    source = next((side for side in (new, base) if side.run.has_outputs), None)
    derived = {(block.page, block.block) for block in found if not block.exact}
    if not derived or source is None:
        return found
    texts = {
        (labels["id"], block): quoted(text)
        for labels in source.run.labels(source.corpus)
        for block, _, _, text in labels["blocks"]
        if (labels["id"], block) in derived
    }
    return [replace(block, text=texts.get((block.page, block.block))) for block in found]
