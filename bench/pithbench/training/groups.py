"""Which pages must stay on one side of a split, and the folds that respect that."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pithbench.training.examples import Example
from pithbench_pith.arrays import Array


def group_numbers(examples: Sequence[Example], *, by_site: bool = True) -> Array:
    """Pages share a number if they share a site, their HTML or their gold."""
    firsts: dict[tuple[int, str], int] = {}
    links = [
        (index, firsts.setdefault((kind, key), index))
        for index, one in enumerate(examples)
        for kind, key in enumerate((one.digest, one.gold_digest, by_site and one.page.site))
        if key
    ]
    graph = coo_array((np.ones(len(links)), np.array(links).T), shape=(len(examples),) * 2)
    numbers: Array = connected_components(graph, directed=False)[1]
    return numbers


def deal(groups: Array, folds: int, seed: int, sites: Array | None = None) -> Array:
    """Each page's fold. The largest groups go first, each to the fold that has fewest pages.

    Given each page's site, it deals site after site, so that each is spread over the folds.
    """
    sizes = Counter(groups.tolist())
    shuffled = np.random.default_rng(seed).permutation(list(sizes)).tolist()
    filled, fold_of = [0] * folds, {}
    site_of = {} if sites is None else dict(zip(groups.tolist(), sites.tolist(), strict=True))
    for group in sorted(shuffled, key=lambda group: (site_of.get(group, ""), -sizes[group])):
        fold_of[group] = emptiest = filled.index(min(filled))
        filled[emptiest] += sizes[group]
    return np.array([fold_of[group] for group in groups.tolist()])
