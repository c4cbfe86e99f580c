"""Seeded intervals, paired tests, and the standing of each extractor against the best.

Each function takes `groups`, which says what is resampled: None for pages, each page's site for
whole sites, or `WithinSites` for the pages of each site. `grouping` makes the default choice.
"""

from pithbench.stats.groups import FEW_SITES, Groups, WithinSites, grouping
from pithbench.stats.intervals import estimate, holm, paired, smallest_p
from pithbench.stats.standing import FEWEST_UNITS, MARGIN, Placing, Standing, missable, standings

__all__ = [
    "FEWEST_UNITS",
    "FEW_SITES",
    "MARGIN",
    "Groups",
    "Placing",
    "Standing",
    "WithinSites",
    "estimate",
    "grouping",
    "holm",
    "missable",
    "paired",
    "smallest_p",
    "standings",
]
