"""The pages that a section covers, and how they are resampled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pithbench.report.compute.columns import Mask, Numbers, Strings, page_kinds, page_sites
from pithbench.report.compute.model import Resampling, Sample
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.run import Run


@dataclass(frozen=True)
class Scope:
    """Each array has an entry for each of the corpus's `pages`; `chosen` marks those covered."""

    pages: PageIndex
    kinds: Strings
    sites: Numbers | None
    by_site: bool
    chosen: Mask

    def groups(self, mask: Mask) -> Numbers | None:
        """What `stats` needs to resample those pages."""
        return self.sites[mask] if self.sites is not None and self.sample(mask).by_site else None

    def sample(self, mask: Mask) -> Sample:
        pages = int(mask.sum())
        groups = np.unique(self.sites[mask]) if self.sites is not None else np.array([])
        sites = int((groups >= 0).sum())
        by_site = self.by_site and sites > 0 and len(groups) > 1
        return Sample(pages, sites, len(groups) if by_site else pages, by_site)


def whole(pages: PageIndex, by_site: bool = True) -> Scope:
    return Scope(pages, page_kinds(pages), page_sites(pages), by_site, np.ones(len(pages), bool))


def resampling(runs: Sequence[Run], scope: Scope, sample: Sample) -> Resampling:
    if sample.by_site:
        return "sites"
    if sample.sites:
        return "one site" if scope.by_site else "on request"
    return "older run" if all(run.manifest.first_format == 1 for run in runs) else "no addresses"
