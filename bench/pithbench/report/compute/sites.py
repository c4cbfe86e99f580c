"""The names of a corpus's sites. A page's record holds only a digest of its site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from pithbench import tags
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.manifest import CorpusRecord
from pithbench.runs.store.run import Run
from pithbench.storage.files import Json
from pithbench_corpora.sites import site_of

SITE_TAG = "site"


@dataclass(frozen=True)
class SiteNames:
    pages: PageIndex
    parts: Sequence[tuple[Run, CorpusRecord]]

    def of(self, page: Json) -> str | None:
        return self._by_digest.get(page.get("site", ""))

    def tags(self, page: Json) -> Mapping[str, str]:
        """A page's tags, with its site as one more unless it has a tag of that name."""
        own: Mapping[str, str] = page["tags"]
        name = self.of(page)
        return {SITE_TAG: name, **own} if name and not tags.tag_value(own, SITE_TAG) else own

    @cached_property
    def _by_digest(self) -> dict[str, str]:
        """Older runs have no hosts. Their outputs have addresses, but their baselines do not."""
        first: dict[str, Json] = {}
        for page in self.pages:
            if "site" in page and page["site"] not in first:
                # As an address, since a bare word such as "localhost" names no site.
                host = page.get("host") and f"http://{page['host']}"
                first[page["site"]] = {"id": page["id"], "host": host}
        lacking = {page["id"]: page for page in first.values() if not page["host"]}
        source = next(((run, corpus) for run, corpus in self.parts if run.has_outputs), None)
        for labels in source[0].labels(source[1]) if source and lacking else ():
            if labels["id"] in lacking:
                lacking[labels["id"]]["host"] = labels.get("url")
        return {
            digest: (page["host"] and site_of(page["host"])) or f"the site of {page['id']}"
            for digest, page in first.items()
        }
