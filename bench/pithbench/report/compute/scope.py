"""The pages that a section covers, and how they are resampled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pithbench import stats
from pithbench.report.compute.columns import Mask, Numbers, Strings, page_kinds, page_sites
from pithbench.report.compute.model import Resampling, Sample
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.run import Run


@dataclass(frozen=True)
class PageScope:
    """Each array has an entry for each of the corpus's `pages`; `chosen` marks those covered.

    `resample` is what the user asked for, `sites` or `pages`. None decides by the number of sites.
    """

    pages: PageIndex
    kinds: Strings
    sites: Numbers | None
    resample: str | None
    chosen: Mask

    def groups(self, mask: Mask) -> stats.Groups | None:
        """What `stats` needs to resample those pages."""
        sample = self.sample(mask)
        if self.sites is None or not (sample.by_site or sample.within_sites):
            return None
        return self.sites[mask] if sample.by_site else stats.WithinSites(self.sites[mask])

    def sample(self, mask: Mask) -> Sample:
        pages = int(mask.sum())
        groups = np.unique(self.sites[mask]) if self.sites is not None else np.array([])
        sites = int((groups >= 0).sum())
        grouped = self.resample != "pages" and sites > 0 and len(groups) > 1
        within = grouped and self.resample is None and len(groups) < stats.FEW_SITES
        by_site = grouped and not within
        return Sample(pages, sites, len(groups) if by_site else pages, by_site, within)


def whole(pages: PageIndex, resample: str | None = None) -> PageScope:
    return PageScope(
        pages, page_kinds(pages), page_sites(pages), resample, np.ones(len(pages), bool)
    )


def resampling(runs: Sequence[Run], scope: PageScope, sample: Sample) -> Resampling:
    if sample.by_site:
        return "sites"
    if sample.within_sites:
        return "few sites"
    if sample.sites:
        return "on request" if scope.resample == "pages" else "one site"
    return "no addresses" if any(run.manifest.records("site") for run in runs) else "older run"
