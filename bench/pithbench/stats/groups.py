"""What is resampled: pages, whole sites, or the pages within each site."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pithbench.score.metric import Floats

Sites = Sequence[str] | Sequence[int] | NDArray[Any]
Numbers = NDArray[np.intp]

# Fewer sites than this say little about other sites, so the default question is about them alone.
FEW_SITES = 20
# A floor on the effective number of sites. Where one site holds most pages, the resamples that
# lack it already make the interval wide.
_FEWEST_EFFECTIVE = 4


@dataclass(frozen=True)
class WithinSites:
    """Each page's site, where the question is about these very sites and no others."""

    sites: Sites


Groups = Sites | WithinSites


def grouping(sites: Sites) -> Groups:
    """Whole sites are resampled if there are enough of them, else the pages within each."""
    return sites if len(np.unique(sites)) >= FEW_SITES else WithinSites(sites)


def site_numbers(groups: Groups | None) -> Numbers | None:
    """Each page's site as a number from 0, if whole sites are resampled. A lone one cannot be."""
    if groups is None or isinstance(groups, WithinSites):
        return None
    names, numbers = np.unique(groups, return_inverse=True)
    return numbers if len(names) > 1 else None


def strata(groups: Groups | None, units: int) -> Numbers:
    """For each unit, the number of the set within which it is resampled.

    A site of one page shows no spread, so such sites are taken together. If there is only one, it
    joins the smallest of the other sites.
    """
    if not isinstance(groups, WithinSites):
        return np.zeros(units, np.intp)
    _, numbers, sizes = np.unique(groups.sites, return_inverse=True, return_counts=True)
    pooled = np.argsort(sizes, kind="stable")[: max(2, int((sizes == 1).sum()))]
    if sizes.min() == 1:
        numbers[np.isin(numbers, pooled)] = pooled[0]
    return np.unique(numbers, return_inverse=True)[1]


def summed(terms: Floats, numbers: Numbers | None) -> Floats:
    """The sum of the rows that share each number."""
    if numbers is None:
        return terms
    return np.column_stack([np.bincount(numbers, weights=column) for column in terms.T])


def effective_sites(sites: Numbers) -> float:
    """Sites of unequal size count as fewer, by Kish's effective sample size."""
    sizes = np.bincount(sites)
    return float(max(sizes.sum() ** 2 / (sizes**2).sum(), min(len(sizes), _FEWEST_EFFECTIVE)))
