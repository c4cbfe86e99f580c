"""Set one extractor's results against another's, metric by metric and page by page."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from pithbench import stats
from pithbench.comparison.model import BlockChange, Measured, Pair
from pithbench.errors import InputError
from pithbench.report.compute.columns import Column, Mask, block_ids
from pithbench.report.compute.drafts import count_drafts
from pithbench.report.compute.rows import headline_metric, metric_of, metric_pages
from pithbench.report.compute.scope import Scope, resampling
from pithbench.runs.plan.differences import output_differences
from pithbench.score import METRICS
from pithbench.storage.files import Json

QUOTED_CHARS = 70


def measure_pair(base: Column, new: Column, scope: Scope, wanted: str | None) -> Pair:
    pages, ids = scope.pages, partial(_ids, scope)
    measured = _measured(base, new, scope)
    metric = _page_metric(base, measured, wanted)
    sample = measured[metric].sample if metric else scope.sample(scope.chosen)
    failing = new.failed & ~base.failed
    was, now = base.cost("cpu_ms"), new.cost("cpu_ms")
    timed = ~np.isnan(was + now)
    return Pair(
        base=base,
        new=new,
        metric=metric,
        measured=measured,
        sample=sample,
        resampling=resampling([base.run, new.run], scope, sample),
        drafts=count_drafts([base.corpus, new.corpus], pages, pages),
        changed_pages=ids(base.digest != new.digest),
        new_failures=dict(zip(ids(failing), new.status[failing].tolist(), strict=True)),
        mended_failures=ids(base.failed & ~new.failed),
        new_metadata_errors=ids(new.metadata_failed & ~base.metadata_failed),
        lost_determinism=ids(base.stable & ~new.stable),
        newly_leaked=_new_blocks(base, new, pages, "leaked"),
        newly_lost=_new_blocks(base, new, pages, "lost"),
        environment=_environment(base, new),
        cpu_ratio=float(now[timed].sum() / was[timed].sum()) if was[timed].any() else None,
    )


def _ids(scope: Scope, mask: Mask) -> list[str]:
    return [scope.pages[at]["id"] for at in np.flatnonzero(mask).tolist()]


def _environment(base: Column, new: Column) -> list[tuple[str, str, str]]:
    """What differs in the two set-ups. What only one side's format records does not."""
    first_format = min(side.run.manifest.first_format for side in (base, new))
    return output_differences(base.extractor.handshake, new.extractor.handshake, first_format)


def quoted(text: str) -> str:
    return text[:QUOTED_CHARS].replace("\n", " / ")


def _measured(base: Column, new: Column, scope: Scope) -> dict[str, Measured]:
    masks, found = metric_pages(base, scope.chosen, scope.kinds), {}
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
        found[key] = Measured(change, scope.sample(mask), _ids(scope, mask), (was, now), scores)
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


def _new_blocks(base: Column, new: Column, pages: Iterable[Json], key: str) -> list[BlockChange]:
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
        (labels["id"], block): quoted(text)
        for labels in source.run.labels(source.corpus)
        for block, _, _, text in labels["blocks"]
        if (labels["id"], block) in derived
    }
    return [replace(block, text=texts.get((block.page, block.block))) for block in found]
