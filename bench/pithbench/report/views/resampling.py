"""What the intervals of a section rest on."""

from pithbench.report.compute.model import Resampling, Sample, Section
from pithbench.tables.cells import plural

_WHY_PAGES = {
    "on request": "as asked, though pages of one site are alike",
    "one site": "as all are from one site",
    "no addresses": "as they have no addresses to tell their sites",
    "older run": "as this run was stored before sites were recorded",
}


def resampled(resampling: Resampling, sample: Sample) -> str:
    if resampling == "sites":
        alone = sample.units - sample.sites
        others = f" and {plural(alone, 'page')} without an address" * (alone > 0)
        return f"resampling {plural(sample.sites, 'site')}{others}"
    if resampling == "few sites":
        return f"resampling pages within {plural(sample.sites, 'site')}"
    return f"resampling pages, {_WHY_PAGES[resampling]}"


def interval_note(section: Section, sample: Sample | None = None) -> str:
    """`sample` is for a metric that only some of the section's pages support."""
    sample = sample or section.sample
    why = section.resampling
    if sample.within_sites:
        why = "few sites"
    elif why in ("sites", "few sites") and not sample.by_site:
        why = "one site" if sample.sites else "no addresses"
    return f"In brackets: 95% interval, by {resampled(why, sample)}."


def extent(sample: Sample) -> str:
    """Such as `181 pages from 126 sites`. A single site is mentioned in the caveats instead."""
    return plural(sample.pages, "page") + f" from {sample.sites:,} sites" * (sample.sites > 1)
