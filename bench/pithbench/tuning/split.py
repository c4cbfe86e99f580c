"""Which pages choose a setting, and which then judge it."""

from dataclasses import dataclass

import numpy as np

from pithbench import stats
from pithbench.errors import InputError
from pithbench.report.compute.columns import Mask, Strings
from pithbench.runs.store.index import PageIndex
from pithbench.storage.files import sha256

#: One in this many sites or pages is held out.
HELD_OUT_EVERY = 3


@dataclass(frozen=True)
class Split:
    """`sites` has "" for a page without one. Unless `by_site`, each site is on both sides."""

    sites: Strings
    by_site: bool
    choosing: Mask
    held_out: Mask

    def groups(self, pages: Mask) -> stats.Groups:
        """What `stats` resamples: whole sites where those were held out."""
        if not self.by_site:
            return stats.WithinSites(self.sites[pages])
        return [site or str(at) for at, site in enumerate(self.sites[pages].tolist())]

    def count_sites(self, pages: Mask) -> int:
        return len(set(self.sites[pages].tolist()) - {""})


def split_pages(pages: PageIndex, judged: Mask) -> Split:
    """The same pages always split alike, whatever the grid and the order."""
    sites = np.array([page.get("site", "") for page in pages])
    by_site = len(set(sites[judged].tolist()) - {""}) >= stats.FEW_SITES
    # Units are sorted by site, so taking every third one holds out a third of each site.
    units = [
        ("", sha256(site)) if by_site and site else (site, sha256(page["id"]))
        for site, page in zip(sites.tolist(), pages, strict=True)
    ]
    in_order = sorted({unit for unit, has_gold in zip(units, judged, strict=True) if has_gold})
    chosen = set(in_order[1::HELD_OUT_EVERY])
    held_out = judged & [unit in chosen for unit in units]
    # Tuning on a corpus's kept-aside pages would spoil them for the leaderboard.
    kept_aside = np.array([page["tags"].get("split") == "kept-aside" for page in pages])
    choosing = judged & ~held_out & ~kept_aside
    if not (choosing.any() and held_out.any()):
        raise InputError(
            "tuning needs two pages with gold that are not kept aside, "
            "one to choose and one to judge; add pages"
        )
    return Split(sites, by_site, choosing, held_out)
