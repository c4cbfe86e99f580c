"""Where each extractor stands against the best: multiple comparisons with the best, by bootstrap.

docs/statistics.md gives the method, and benchmarks/standing_calibration.py its error rates.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pithbench.figure import Figure
from pithbench.score.metric import Floats, Metric
from pithbench.stats.groups import Groups, effective_sites, site_numbers, strata, summed
from pithbench.stats.intervals import BOOTSTRAP_RESAMPLES, SEED, TAIL, TIE

Standing = Literal["best", "level", "undecided", "behind"]
Mask = NDArray[np.bool_]

# A loss to the best that is surely smaller than this does not matter.
MARGIN = 0.02
# Five sites or pages all favour the same one of two equal extractors once in 16 times.
FEWEST_UNITS = 6
# However alike the pages were, one that was not sampled may cost an extractor this much.
LEAST_UNSEEN_LOSS = 0.2

# A little over 95%, so that the error of drawing the critical value does not eat into that.
_AIM = 0.96
_STEP = 1e-4
# Multiples of the sample's size. Those above 1 say how much more would decide.
_GROWTH = np.geomspace(1, 10_000, 200)


@dataclass(frozen=True)
class Placing:
    """`loss` is the gap to the best, never negative. With too few units it has no interval.

    For an undecided row, `more` is about how many more of the resampled units would decide.
    """

    standing: Standing
    loss: Figure
    more: int | None = None

    @property
    def tied_with_best(self) -> bool:
        return self.standing in ("best", "level")

    @property
    def beaten(self) -> bool:
        """Whether another is surely ahead, if only by less than the margin."""
        return bool(self.loss.low)


def standings(
    metric: Metric, terms: Sequence[Floats], groups: Groups | None = None, margin: float = MARGIN
) -> list[Placing]:
    """A placing for each extractor's `terms`, which cover the same pages in the same order.

    Extractors that share the highest score are all the best. The intervals hold for all at once.
    """
    if len({each.shape for each in terms}) > 1:
        raise ValueError("standings need the same pages for every extractor")
    sign = 1 if metric.higher_is_better else -1
    values = np.array([sign * float(metric.value(each.sum(axis=0))) for each in terms])
    placings = [Placing("undecided", Figure(math.nan))] * len(terms)
    # In the order of their scores, so that the order in which they were named changes nothing.
    order = [at for at in np.argsort(-values, kind="stable").tolist() if not np.isnan(values[at])]
    if order:
        effects = np.column_stack([sign * _page_effects(metric, terms[at]) for at in order])
        gaps = _Gaps(values[order], effects, groups)
        for row, at in enumerate(order):
            placings[at] = gaps.placing(row, margin)
    return placings


def _page_effects(metric: Metric, terms: Floats) -> Floats:
    """How far each page moves the metric. For a mean, that is (its score - the mean) / pages."""
    total = terms.sum(axis=0)
    moved = metric.value(total + _STEP * terms) - metric.value(total - _STEP * terms)
    return np.nan_to_num(moved / (2 * _STEP))


class _Gaps:
    """Arrays of pairs hold at [j, i] what concerns the lead of extractor j over extractor i."""

    def __init__(self, values: Floats, page_effects: Floats, groups: Groups | None) -> None:
        sites = site_numbers(groups)
        effects = summed(page_effects, sites)
        self.pages, self.units = len(page_effects), len(effects)
        shares = (np.ones(self.pages) if sites is None else np.bincount(sites)) / self.pages
        self.leads = values[:, None] - values

        # A residual is smaller than the error behind it, as the unit drew the mean towards itself.
        within = strata(groups, self.units)
        sizes = np.bincount(within)
        residuals = effects - (summed(effects, within) / sizes[:, None])[within]
        pull = 1 / sizes[within] if sites is None else shares
        residuals /= np.sqrt(np.maximum(1 - pull, TIE))[:, None]
        self.covariance = np.einsum("ui,uj->ij", residuals, residuals)
        own = np.diag(self.covariance)
        self.errors = np.sqrt(np.maximum(own[:, None] + own - 2 * self.covariance, 0))
        self.freedom = self.units - len(sizes) if sites is None else effective_sites(sites) - 1

        # The worst that was seen of j: a fall below its own mean, or below i on the same unit.
        # It is never less than their gap, so that a few units cannot decide by agreeing by chance.
        above_mean = effects / shares[:, None]
        scores = values + above_mean
        below = np.array([(scores - own[:, None]).max(axis=0) for own in scores.T])
        self.worst = np.maximum(
            np.maximum(below, np.abs(self.leads)), -above_mean.min(axis=0)[:, None]
        )

    def placing(self, row: int, margin: float) -> Placing:
        loss = float(self.leads[0, row])
        if loss <= TIE:
            return Placing("best", Figure(0.0))
        lows, highs = self._intervals(row)
        enough = np.ceil(self.units * _GROWTH) >= FEWEST_UNITS
        figure = Figure(loss, float(lows[0]), float(highs[0])) if enough[0] else Figure(loss)
        decided = enough & ((highs < margin) | (lows > 0))
        if decided[0]:
            return Placing("level" if highs[0] < margin else "behind", figure)
        more = _rounded_up(self.units * (_GROWTH[decided][0] - 1)) if decided.any() else None
        return Placing("undecided", figure, more)

    def _intervals(self, row: int) -> tuple[Floats, Floats]:
        """The low and high ends of a row's loss, for each multiple of the sample in `_GROWTH`."""
        contenders, critical, normal = self._contenders
        rivals = contenders & (np.arange(len(contenders)) != row)
        growth = _GROWTH[:, None]
        spread = (normal + (critical - normal) / growth) * self.errors[rivals, row]
        # The low end allows for an unseen failure of the rival. The high end allows for one of
        # this row, as bad as the worst that was seen of either.
        theirs, own = self.worst[rivals, row], self.worst[row, rivals]
        lows = self.leads[rivals, row] - self._reach(spread, theirs, growth)
        highs = self.leads[rivals, row] + self._reach(spread, np.maximum(theirs, own), growth)
        return np.maximum(lows.max(axis=1), 0), highs.max(axis=1)

    def _reach(self, spread: Floats, worst: Floats, growth: Floats) -> Floats:
        """How far intervals reach on one side, where the bootstrap alone would reach `spread`.

        A bootstrap knows nothing of a rare failure that the sample lacks. So this also allows for
        one as bad as the `worst` that was seen, on as many units as a sample can miss.
        """
        unseen = np.maximum(
            worst * missable(self.units * growth, len(self.leads) - 1),
            LEAST_UNSEEN_LOSS * missable(self.pages * growth),
        )
        reach: Floats = np.hypot(spread / np.sqrt(growth), unseen)
        return reach

    @cached_property
    def _contenders(self) -> tuple[Mask, float, float]:
        """The rows that may truly be the best, and the critical value for their gaps to all rows.

        That value is given twice: for this sample, and for one large enough to know its spread.
        """
        # Resampling with normal weights, drawn from the covariance that such weights would give.
        rng = np.random.default_rng(SEED)
        spreads, axes = np.linalg.eigh(self.covariance)
        root = np.einsum("ik,k,jk->ij", axes, np.sqrt(np.maximum(spreads, 0)), axes)
        draws = np.einsum("ij,jr->ir", root, rng.standard_normal((len(root), BOOTSTRAP_RESAMPLES)))
        freedom = max(self.freedom, 1)
        student = np.sqrt(freedom / rng.chisquare(freedom, BOOTSTRAP_RESAMPLES))
        # Two rows with the same scores differ only by rounding, which is no error.
        scales = np.where(self.errors > 1e-6 * self.errors.max(), self.errors, np.inf)
        largest = np.array(
            [
                (np.abs(draws - own) / scale[:, None]).max(axis=0)
                for own, scale in zip(draws, scales, strict=True)
            ]
        )
        contenders = np.ones(len(root), bool)
        while True:
            worst = largest[contenders].max(axis=0)
            critical, normal = np.quantile([worst * student, worst], _AIM, axis=1).tolist()
            reach = self._reach(critical * self.errors, self.worst, _GROWTH[:1])
            left = ~(self.leads > reach).any(axis=0) & contenders
            if left.sum() == contenders.sum():
                return contenders, critical, normal
            contenders = left


def missable(units: Floats | int, faults: int = 1) -> Floats:
    """The largest share of units that a fault can strike and plausibly be missing from a sample.

    Where any of several `faults` may be the missing one, it is larger.
    """
    return 1 - np.asarray(np.power(TAIL / max(faults, 1), 1 / units), np.float64)


def _rounded_up(count: float) -> int:
    """To one digit, as it is a rough guess."""
    step = 10 ** max(0, math.floor(math.log10(max(count, 1))))
    return int(math.ceil(count / step) * step)
