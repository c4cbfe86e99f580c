"""The names of a corpus's sites. A page's record holds only a digest of its site."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from pithbench import tags
from pithbench.runs.store.index import PageIndex
from pithbench.storage.files import Json
from pithbench_corpora.sites import site_of

SITE_TAG = "site"


@dataclass(frozen=True)
class SiteNames:
    pages: PageIndex

    def of(self, page: Json) -> str | None:
        return self._by_digest.get(page.get("site", ""))

    def tags(self, page: Json) -> Mapping[str, str]:
        """A page's tags, with its site as one more unless it has a tag of that name."""
        own: Mapping[str, str] = page["tags"]
        name = self.of(page)
        return {SITE_TAG: name, **own} if name and not tags.tag_value(own, SITE_TAG) else own

    @cached_property
    def _by_digest(self) -> dict[str, str]:
        """The baseline of an older run has no hosts."""
        names: dict[str, str] = {}
        for page in self.pages:
            if "site" in page and page["site"] not in names:
                # As an address, since a bare word such as "localhost" names no site.
                name = "host" in page and site_of(f"http://{page['host']}")
                names[page["site"]] = name or f"the site of {page['id']}"
        return names
