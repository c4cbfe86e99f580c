"""Which page of the base is which page of the new run, and which of them changed."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pithbench.runs.store.manifest import CorpusRecord
from pithbench.runs.store.run import Run
from pithbench.storage.files import Json

Pages = Mapping[str, Json]
Part = tuple[Run, CorpusRecord]

# From the surest likeness to the loosest. `canonical` is the address however it is spelled.
_KEYS = ("id", "address", "canonical", "sha256")


@dataclass(frozen=True)
class SiteCount:
    """How many pages of one host each side has, and how many of those they share."""

    host: str | None
    base: int
    new: int
    shared: int


@dataclass(frozen=True)
class Matching:
    """A shared page goes by its id in the new run. Where all pages are the same, all is empty.

    `edited` pages have other HTML, and `regolded` ones other gold.
    """

    base: Part
    new: Part
    base_ids: Mapping[str, str] | None = None
    added: Sequence[str] = ()
    removed: Sequence[str] = ()
    edited: Collection[str] = ()
    regolded: Collection[str] = ()
    sites: Sequence[SiteCount] = ()
    #: Whether pages found each other only by their HTML, which an edited page cannot.
    by_html: bool = False

    @property
    def shared(self) -> int:
        return self.new[1].pages - len(self.added)

    def is_same(self, page: str) -> bool:
        return page not in self.edited and page not in self.regolded

    def base_id(self, page: str) -> str:
        return page if self.base_ids is None else self.base_ids[page]

    def shared_runs(self) -> tuple[Run, Run]:
        """The two runs as if they had only the shared pages."""
        (old, _), (new, _) = self.base, self.new
        if (ids := self.base_ids) is None:
            return old, new
        return (
            _Subset(old.path, old.manifest, old.secrets, ids={ids[page]: page for page in ids}),
            _Subset(new.path, new.manifest, new.secrets, ids={page: page for page in ids}),
        )


@dataclass(frozen=True, kw_only=True)
class _Subset(Run):
    """Some pages of a run, each under the id that `ids` gives it."""

    ids: Mapping[str, str] = field(repr=False)

    def _given(self, records: Iterator[Json]) -> Iterator[Json]:
        return (each | {"id": self.ids[each["id"]]} for each in records if each["id"] in self.ids)


def match_pages(base: Part, new: Part) -> Matching:
    """Pair pages by id, or else by address, or else by their HTML."""
    old, now = ({page["id"]: page for page in run.pages(corpus)} for run, corpus in (base, new))
    ids: dict[str, str] = {}
    for key in _KEYS[1:] if _ids_moved(old, now) else _KEYS:
        taken, waiting = set(ids.values()), defaultdict[str, deque[str]](deque)
        for page in old.values():
            if page.get(key) and page["id"] not in taken:
                waiting[page[key]].append(page["id"])
        for page in now.values():
            if page["id"] not in ids and waiting.get(page.get(key, "")):
                ids[page["id"]] = waiting[page[key]].popleft()
    taken = set(ids.values())
    return Matching(
        base,
        new,
        ids,
        added=[page for page in now if page not in ids],
        removed=[page for page in old if page not in taken],
        edited={page for page in ids if old[ids[page]]["sha256"] != now[page]["sha256"]},
        regolded={page for page in ids if _gold_differs(old[ids[page]], now[page])},
        sites=_site_counts(old, now, ids),
        by_html=any(ids[page] != page and "address" not in old[ids[page]] for page in ids),
    )


def _ids_moved(old: Pages, now: Pages) -> bool:
    """Whether one id stands for different pages on the two sides, as a row's number can."""
    pairs = [(old[page], now[page]) for page in old if page in now]
    for key in ("address", "sha256"):
        counts = [Counter(page.get(key) for page in side.values()) for side in (old, now)]
        for was, is_now in pairs:
            mine, theirs = was.get(key), is_now.get(key)
            if not mine or not theirs or mine == theirs:
                continue
            is_elsewhere = counts[0][mine] == counts[1][mine] == 1
            if is_elsewhere or (key == "address" and was["id"].isdecimal()):
                return True
        if any(was.get(key) and is_now.get(key) for was, is_now in pairs):
            return False
    return False


def _gold_differs(was: Json, now: Json) -> bool:
    """A field that only one side has is no change here: its metric is then missing there."""
    before, after = was.get("later_gold", {}), now.get("later_gold", {})
    return was["gold"] != now["gold"] or any(before[k] != after[k] for k in before if k in after)


def _site_counts(old: Pages, now: Pages, ids: Mapping[str, str]) -> list[SiteCount]:
    """An older baseline knows no hosts, but the new run can name the digests of its sites."""
    key = "host" if any("host" in page for page in old.values()) else "site"
    if not any(key in page for page in old.values()):
        return [SiteCount(None, len(old), len(now), len(ids))]
    hosts = {p.get(key): p.get("host") for side in (old, now) for p in side.values()}
    before, after = (Counter(page.get(key) for page in side.values()) for side in (old, now))
    shared = Counter(old[page].get(key) for page in ids.values())
    return [
        SiteCount(hosts[site], count, after[site], shared[site]) for site, count in before.items()
    ]
