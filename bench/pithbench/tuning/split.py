"""Which pages choose a setting, and which then judge it."""

from dataclasses import dataclass

import numpy as np

from pithbench.errors import InputError
from pithbench.report.compute.columns import Mask, Strings
from pithbench.runs.store.index import PageIndex
from pithbench.storage.files import sha256

HELD_OUT_SHARE = 1 / 3


@dataclass(frozen=True)
class Split:
    """`units` names each page's site. Where there are not two sites, each page is its own unit."""

    units: Strings
    by_site: bool
    choosing: Mask
    held_out: Mask


def split_pages(pages: PageIndex, judged: Mask) -> Split:
    """The same pages always split alike, whatever the grid and the order."""
    by_site = len({page.get("site") for page, ok in zip(pages, judged, strict=True) if ok}) > 1
    units = np.array([(by_site and page.get("site")) or f"page {page['id']}" for page in pages])
    shuffled = sorted(set(units[judged].tolist()), key=sha256)
    held_out = np.isin(units, shuffled[: max(1, round(len(shuffled) * HELD_OUT_SHARE))])
    # Tuning on a corpus's kept-aside pages would spoil them for the leaderboard.
    kept_aside = np.array([page["tags"].get("split") == "kept-aside" for page in pages])
    choosing = judged & ~held_out & ~kept_aside
    if not choosing.any():
        raise InputError(
            "tuning needs two pages with gold that are not kept aside, "
            "one to choose and one to judge; add pages"
        )
    return Split(units, by_site, choosing, judged & held_out)
