"""The figures of one extractor on a set of pages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pithbench import stats
from pithbench.figure import Figure
from pithbench.report.compute.columns import REAL, SERVER_TOKENS, Column, Floats, Mask, Strings
from pithbench.report.compute.drafts import Drafts
from pithbench.report.compute.model import Row, Timing
from pithbench.report.compute.scope import PageScope
from pithbench.score import METRICS
from pithbench.score.metrics import BLOCKS, of_topic

HEADLINES = [name for name, metric in METRICS.items() if metric.ranks and not metric.of_markdown]
BLOCK_METRICS = of_topic(BLOCKS)
LEAK_METRICS = [name for name in BLOCK_METRICS if not METRICS[name].higher_is_better]
# On a mix of kinds of page, a leak metric named without a kind covers the first of these only.
KINDS = (REAL, "stress", "realistic")


def headline_metric(column: Column, chosen: Mask) -> str | None:
    return next((name for name in HEADLINES if (column.judged(name) & chosen).any()), None)


def ranked_metrics(rows: Sequence[Row], headline: str) -> list[str]:
    """The headline, then for each other aim the first metric that any row has."""
    by_aim = {METRICS[headline].ranks: headline}
    for name, metric in METRICS.items():
        if metric.ranks and any(name in row.figures for row in rows):
            by_aim.setdefault(metric.ranks, name)
    return list(by_aim.values())


def metric_pages(column: Column, chosen: Mask, kinds: Strings) -> dict[str, Mask]:
    """The pages behind each figure. The metric of a key is the part before any colon."""
    masks = {}
    for name in column.terms:
        judged = chosen & column.judged(name)
        if not judged.any():
            continue
        masks[name] = judged
        if name in BLOCK_METRICS:
            present = {kind: mask for kind in KINDS if (mask := judged & (kinds == kind)).any()}
            masks |= {f"{name}:{kind}": mask for kind, mask in present.items() if kind != REAL}
            if name in LEAK_METRICS:
                masks[name] = next(iter(present.values()))
    return masks


def metric_of(key: str) -> str:
    return key.partition(":")[0]


def build_row(label: str, column: Column, scope: PageScope, drafts: Drafts) -> Row:
    pages, chosen = scope.pages, scope.chosen
    masks = metric_pages(column, chosen, scope.kinds)
    figures = {
        key: figure
        for key, mask in masks.items()
        if (figure := _figure(metric_of(key), column, mask, scope))
    }
    masks["determinism"] = chosen & column.repeated
    if repeated := int(masks["determinism"].sum()):
        stable = int(column.stable[masks["determinism"]].sum())
        figures["determinism"] = Figure(stable / repeated, count=stable, total=repeated)
    named = [(pages[at]["id"], both) for at, both in sorted(column.named.items()) if chosen[at]]
    return Row(
        label=label,
        column=column,
        pages=int(chosen.sum()),
        failures=dict(sorted(Counter(column.status[chosen & column.failed].tolist()).items())),
        empty=int((column.status[chosen] == "empty").sum()),
        median_words=float(np.median(column.words[chosen])),
        developed_here=bool(column.seen[chosen].any()),
        drafted_gold=drafts.favours(column.extractor.spec),
        gave_metadata=bool((column.metadata_digest != b"").any()),
        metadata_errors=int(column.metadata_failed[chosen].sum()),
        figures=figures,
        samples={key: scope.sample(masks[key]) for key in figures},
        page_scores=column.page_scores(headline_metric(column, chosen) or HEADLINES[0])[chosen],
        cpu=timing(column.cost("cpu_ms")[chosen]),
        wall=timing(column.cost("wall_ms")[chosen]),
        server_tokens={
            name.replace("_", "-"): counted.mean
            for name in SERVER_TOKENS
            if (counted := timing(column.cost(name)[chosen]))
        },
        leaks_by_place=_totals(column.leaked, chosen),
        losses_by_place=_totals(column.lost, chosen),
        leaked_blocks=[(page, block) for page, (leaked, _) in named for block in leaked],
        lost_blocks=[(page, block) for page, (_, lost) in named for block in lost],
    )


def timing(ms: Floats) -> Timing | None:
    timed = ms[~np.isnan(ms)]
    if not timed.size:
        return None
    return Timing(float(timed.mean()), float(np.median(timed)), float(np.percentile(timed, 95)))


def defined(number: float | None) -> float | None:
    return None if number is None or np.isnan(number) else float(number)


def _figure(name: str, column: Column, mask: Mask, scope: PageScope) -> Figure | None:
    metric, terms = METRICS[name], column.terms[name][mask]
    estimate = stats.estimate(metric, terms, scope.groups(mask))
    if np.isnan(estimate.value):
        return None
    count, total = terms.sum(axis=0)[:2].astype(int).tolist() if metric.is_count else (None, None)
    return replace(estimate, count=count, total=total)


def _totals(by_place: Mapping[str, Floats], chosen: Mask) -> dict[str, int]:
    totals = {place: int(np.nansum(counts[chosen])) for place, counts in by_place.items()}
    return {place: total for place, total in sorted(totals.items()) if total}
