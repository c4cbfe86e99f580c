"""The interval of one figure, and the paired test of two."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from pithbench.figure import Change, Figure
from pithbench.score.metric import Floats, Metric
from pithbench.stats.groups import (
    Groups,
    WithinSites,
    effective_sites,
    site_numbers,
    strata,
    summed,
)

CONFIDENCE = 0.95
TAIL = (1 - CONFIDENCE) / 2
BOOTSTRAP_RESAMPLES = 2000
# The smallest p is 0.0001, which Holm's correction leaves under 0.05 for up to 499 pairs.
PERMUTATIONS = 9999
# More units than this are dealt at random into this many groups, which are resampled instead.
MAX_UNITS = 2048
_FEWEST_DEALT = 32

SEED = 0
# Sums of the same numbers in another order can differ in their last digits.
_DIGITS = 12
TIE = 1e-12
# The 97.5th percentile of Student's t by degrees of freedom. It is nearly linear in their inverse.
_STUDENT = {math.inf: 1.96, 20: 2.086, 10: 2.228, 5: 2.571, 3: 3.182, 2: 4.303, 1: 12.706}


def estimate(metric: Metric, terms: Floats, groups: Groups | None = None) -> Figure:
    """The metric over pages, one row of `terms` each, with a percentile bootstrap interval."""
    if not len(terms):
        return Figure(math.nan)
    value = float(metric.value(terms.sum(axis=0)))
    resampled = _resampled(metric, terms, groups)
    return Figure(value, *_interval(value, resampled, _widening(groups), (0, _ceiling(resampled))))


def paired(
    metric: Metric, base_terms: Floats, new_terms: Floats, groups: Groups | None = None
) -> Change:
    """Compare two extractors on the same pages, in the same order."""
    if base_terms.shape != new_terms.shape:
        raise ValueError("a paired test needs the same pages on both sides")
    if not len(base_terms):
        return Change(math.nan, base=math.nan, new=math.nan, p=1.0)
    base, new = base_terms.sum(axis=0), new_terms.sum(axis=0)
    was, now = float(metric.value(base)), float(metric.value(new))
    value = now - was
    before, after = (_resampled(metric, terms, groups) for terms in (base_terms, new_terms))
    most = max(_ceiling(before), _ceiling(after))
    low, high = _interval(value, after - before, _widening(groups), (-most, most))

    # If the two were alike, swapping their results on any sites would change nothing.
    changes = summed(new_terms - base_terms, site_numbers(groups))
    moved = _swapped_sums(_units(changes[changes.any(axis=1)]))
    chance = metric.value(new - moved) - metric.value(base + moved)
    smaller = np.abs(chance) < abs(value) - TIE
    return Change(value, low, high, base=was, new=now, p=float(np.mean(~smaller)))


def smallest_p(units: int) -> float:
    """The p of a paired test in which all of so many sites or pages favour the same side."""
    return min(1.0, max(2.0 ** (1 - units), 1 / (PERMUTATIONS + 1)))


def holm(ps: Sequence[float]) -> list[float]:
    """Each p corrected for there being `len(ps)` tests, in the order given."""
    adjusted = [1.0] * len(ps)
    floor = 0.0
    for rank, index in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        floor = max(floor, min(1.0, ps[index] * (len(ps) - rank)))
        adjusted[index] = floor
    return adjusted


def _widening(groups: Groups | None) -> float:
    """By how much a bootstrap of few sites, or within small ones, is too narrow."""
    if isinstance(groups, WithinSites):
        units = float(len(groups.sites))
        freedom = units - 1 - int(strata(groups, len(groups.sites)).max())
    elif (sites := site_numbers(groups)) is not None:
        units = effective_sites(sites)
        freedom = units - 1
    else:
        return 1.0
    if freedom < 1:
        return 1.0
    t = np.interp(1 / freedom, [1 / df for df in _STUDENT], list(_STUDENT.values()))
    return float(math.sqrt(units / freedom) * t / _STUDENT[math.inf])


def _ceiling(values: Floats) -> float:
    """A share ends at 1, and a count such as tokens nowhere."""
    return math.inf if (values > 1 + TIE).any() else 1.0


def _interval(
    value: float, resampled: Floats, widening: float, possible: tuple[float, float]
) -> tuple[float | None, float | None]:
    defined = resampled[~np.isnan(resampled)]
    if not len(defined):
        return None, None
    ends = np.quantile(defined, [TAIL, 1 - TAIL])
    if widening > 1:
        ends = np.clip(value + widening * (ends - value), *possible)
    low, high = ends.round(_DIGITS).tolist()
    return min(low, value), max(high, value)


def _units(terms: Floats, most: int = MAX_UNITS) -> Floats:
    if len(terms) <= most:
        return terms
    return summed(terms, np.random.default_rng(SEED).permutation(len(terms)) % most)


def _resampled(metric: Metric, terms: Floats, groups: Groups | None) -> Floats:
    units = summed(terms, site_numbers(groups))
    within = strata(groups, len(units))
    parts = [units[within == number] for number in range(within.max() + 1)]
    # Each site has its share of the most units, and at least as many as show a spread well.
    parts = [
        _units(part, max(MAX_UNITS * len(part) // len(units), _FEWEST_DEALT)) for part in parts
    ]
    weights = _bootstrap_weights(tuple(map(len, parts)))
    return metric.value(_product(weights, np.concatenate(parts)))


@lru_cache(maxsize=2)
def _bootstrap_weights(sizes: tuple[int, ...]) -> Floats:
    """How often each resample draws each unit, where it draws within sets of these sizes."""
    rng = np.random.default_rng(SEED)
    ends = np.repeat(np.cumsum(sizes), sizes)
    starts = ends - np.repeat(sizes, sizes)
    weights = np.empty((BOOTSTRAP_RESAMPLES, len(ends)))
    # Both give the same numbers, and plain bounds are several times faster.
    low, high = (0, len(ends)) if len(sizes) == 1 else (starts, ends)
    for rows in np.array_split(weights, 20):
        for row, drawn in zip(rows, rng.integers(low, high, rows.shape), strict=True):
            row[:] = np.bincount(drawn, minlength=len(ends))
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
    rng = np.random.default_rng(SEED)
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
