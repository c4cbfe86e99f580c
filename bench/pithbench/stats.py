"""Seeded intervals and paired tests. The page is the unit that is resampled."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from pithbench.figure import Change, Figure
from pithbench.score.metrics import Floats, Metric

CONFIDENCE = 0.95
BOOTSTRAP_RESAMPLES = 2000
# The smallest p is 0.0001, which Holm's correction leaves under 0.05 for up to 499 pairs.
PERMUTATIONS = 9999
# More pages than this are dealt at random into this many groups, which are resampled instead.
MAX_UNITS = 2048

_SEED = 0
# Sums of the same numbers in another order can differ in their last digits.
_DIGITS = 12
_TIE = 1e-12


def estimate(metric: Metric, terms: Floats) -> Figure:
    """The metric over pages, one row of `terms` each, with a percentile bootstrap interval."""
    if not len(terms):
        return Figure(math.nan)
    value = float(metric.value(terms.sum(axis=0)))
    return Figure(value, *_interval(value, _resampled(metric, terms)))


def paired(metric: Metric, base_terms: Floats, new_terms: Floats) -> Change:
    """Compare two extractors on the same pages, in the same order."""
    if base_terms.shape != new_terms.shape:
        raise ValueError("a paired test needs the same pages on both sides")
    if not len(base_terms):
        return Change(math.nan, base=math.nan, new=math.nan, p=1.0)
    base, new = base_terms.sum(axis=0), new_terms.sum(axis=0)
    was, now = float(metric.value(base)), float(metric.value(new))
    value = now - was
    low, high = _interval(value, _resampled(metric, new_terms) - _resampled(metric, base_terms))

    # If the two were alike, swapping their results on any pages would change nothing.
    changes = new_terms - base_terms
    moved = _swapped_sums(_units(changes[changes.any(axis=1)]))
    chance = metric.value(new - moved) - metric.value(base + moved)
    smaller = np.abs(chance) < abs(value) - _TIE
    return Change(value, low, high, base=was, new=now, p=float(np.mean(~smaller)))


def holm(ps: Sequence[float]) -> list[float]:
    """Each p corrected for there being `len(ps)` tests, in the order given."""
    adjusted = [1.0] * len(ps)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        floor = max(floor, min(1.0, ps[index] * (len(ps) - rank)))
        adjusted[index] = floor
    return adjusted


def _interval(value: float, resampled: Floats) -> tuple[float | None, float | None]:
    defined = resampled[~np.isnan(resampled)]
    if not len(defined):
        return None, None
    tail = (1 - CONFIDENCE) / 2
    low, high = np.quantile(defined, [tail, 1 - tail]).round(_DIGITS).tolist()
    return min(low, value), max(high, value)


def _units(terms: Floats) -> Floats:
    if len(terms) <= MAX_UNITS:
        return terms
    groups = np.random.default_rng(_SEED).permutation(len(terms)) % MAX_UNITS
    return np.column_stack([np.bincount(groups, weights=column) for column in terms.T])


def _resampled(metric: Metric, terms: Floats) -> Floats:
    units = _units(terms)
    return metric.value(_product(_bootstrap_weights(len(units)), units))


@lru_cache(maxsize=2)
def _bootstrap_weights(units: int) -> Floats:
    """How often each resample draws each unit."""
    rng = np.random.default_rng(_SEED)
    weights = np.empty((BOOTSTRAP_RESAMPLES, units))
    for row in weights:
        row[:] = np.bincount(rng.integers(units, size=units), minlength=units)
    return weights


def _swapped_sums(changes: Floats) -> Floats:
    """The sum of each subset of `changes`, or of random subsets if there are too many."""
    units = len(changes)
    if 2**units <= PERMUTATIONS:
        subsets = np.arange(2**units)[:, None] >> np.arange(units) & 1
        return _product(subsets.astype(bool), changes)
    return _product(_random_swaps()[:, :units], changes)


@cache
def _random_swaps() -> NDArray[np.bool_]:
    rng = np.random.default_rng(_SEED)
    swaps = rng.integers(2, size=(PERMUTATIONS + 1, MAX_UNITS), dtype=np.bool_)
    swaps[0] = False  # What was observed counts too, so p is never 0.
    return swaps


def _product(weights: NDArray[np.bool_] | Floats, terms: Floats) -> Floats:
    """`weights @ terms` without BLAS, whose threads are ten times slower on a busy machine."""
    sums = np.zeros((len(weights), terms.shape[1]))
    for index, column in enumerate(terms.T.copy()):
        if column.any():
            sums[:, index] = np.einsum("ru,u->r", weights, column)
    return sums
