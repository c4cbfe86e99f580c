"""Logistic regression over hashed terms."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pithbench.training.sample import BlockSample
from pithbench_pith.arrays import Array, running
from pithbench_pith.features.terms import SLOTS, Terms
from pithbench_pith.model_file import as_stored

_ITERATIONS = 20


def common_slots(terms: Sequence[Terms], groups: Sequence[int], least: int) -> Array:
    """The slots that at least so many groups of pages use."""
    used: dict[int, list[Array]] = {}
    for one, group in zip(terms, groups, strict=True):
        used.setdefault(group, []).append(one.slot)
    slots = np.concatenate([np.unique(np.concatenate(parts)) for parts in used.values()])
    return np.flatnonzero(np.bincount(slots) >= least)


def fit_terms(
    terms: Sequence[Terms],
    slots: Array,
    samples: Sequence[BlockSample],
    penalty: float,
    offset: Array | None,
) -> tuple[Array, Array]:
    """A weight for every slot, zero outside `slots`, and the scores, which add to `offset`."""
    target = np.concatenate([one.target for one in samples])
    weight = np.concatenate([one.weight for one in samples])
    weights = np.zeros(SLOTS, np.float32)
    start = np.zeros(len(target)) if offset is None else offset
    if not len(slots):
        return weights, np.zeros(len(target))
    joined = _joined(terms, slots, [len(one.target) for one in samples])

    def per_slot(values: Array) -> Array:
        before = running(values)
        return np.bincount(joined.slot, before[joined.end] - before[joined.start], len(slots))

    # Common and rare terms converge alike when each is scaled by its curvature.
    scale = 1 / np.sqrt(penalty + np.abs(per_slot(weight)) / 8)

    def loss(scaled: Array) -> tuple[float, Array]:
        found = scaled * scale
        score = joined.scores(found, len(target)) + start
        value = weight @ (np.logaddexp(0, score) - target * score) + penalty * (found @ found) / 2
        return value, (per_slot(weight * (expit(score) - target)) + penalty * found) * scale

    options = {"maxiter": _ITERATIONS}
    best = minimize(loss, np.zeros(len(slots)), jac=True, method="L-BFGS-B", options=options)
    weights[slots] = as_stored(best.x * scale)
    return weights, joined.scores(weights[slots], len(target))


def _joined(terms: Sequence[Terms], slots: Array, blocks: Sequence[int]) -> Terms:
    """The terms of all pages as of one long page, with `slots` numbered from zero."""
    numbers = np.full(SLOTS, -1)
    numbers[slots] = np.arange(len(slots))
    slot = numbers[np.concatenate([one.slot for one in terms])]
    shift = np.repeat(np.cumsum(blocks) - blocks, [len(one.slot) for one in terms])
    start = np.concatenate([one.start for one in terms]) + shift
    end = np.concatenate([one.end for one in terms]) + shift
    return Terms(slot[slot >= 0], start[slot >= 0], end[slot >= 0])
