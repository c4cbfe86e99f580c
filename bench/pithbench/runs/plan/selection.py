"""The pages of a corpus that a run covers, fingerprinted before any extractor sees them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from pithbench import tags
from pithbench.errors import InputError
from pithbench.runs.observer import Observer
from pithbench.runs.plan.sampling import sample_ids
from pithbench.runs.plan.spool import Fingerprinted, Spool
from pithbench.runs.store.entries import page_entry
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.manifest import CorpusRecord, Settings
from pithbench.storage.files import Json, sha256
from pithbench_adapters.child.wire import CODEC
from pithbench_corpora import TRUNCATED, Corpus, Page, Skipped

SLUG_LENGTH = 60
NAMED_SKIPS = 5

#: Reads a corpus, or a part of one.
Scan = Callable[[], Iterable[Page | Skipped]]
#: Reads a scan into the entries of its chosen pages, and what it skipped.
Lister = Callable[[Scan], Iterable[Json | Skipped]]
#: Lists a corpus's shards on a cluster. It gives None if the workers cannot read them.
ShardLister = Callable[[Corpus, Lister], Iterable[tuple[Scan, Iterable[Json | Skipped]]] | None]


@dataclass(frozen=True)
class SelectedPages:
    """`shards` are the parts that other machines can read, with their pages' positions."""

    corpus: Corpus
    choice: tags.Choice
    record: CorpusRecord
    index: PageIndex
    shards: list[tuple[Scan, range]]
    spool: Spool | None

    def pages(self) -> Iterator[tuple[int, Page, Json]]:
        """Stream the pages again, with positions and entries, and notice if they have changed."""
        chosen = iter(self.spool) if self.spool else _chosen(self.corpus, self.choice)
        for position, entry in enumerate(self.index):
            page = next(chosen, None)
            if page is None or page.id != entry["id"]:
                raise changed_page(entry["id"])
            yield position, page, entry


def _chosen(corpus: Corpus, choice: tags.Choice) -> Iterator[Page]:
    return (page for page in corpus.pages() if choice.holds(page.id, page.tags))


def changed_page(page_id: str) -> InputError:
    return InputError(f"page {page_id} changed during the run; restore it, or start a new run")


def read_unchanged(page: Page, entry: Json) -> str:
    return unchanged_bytes(page, entry).decode(*CODEC)


def unchanged_bytes(page: Page, entry: Json) -> bytes:
    """The very text that was fingerprinted, as UTF-8, so that every extractor gets the same."""
    if isinstance(page.read, Fingerprinted):
        return page.read.encoded()
    html = page.read().encode(*CODEC)
    if sha256(html) != entry["sha256"]:
        raise changed_page(page.id)
    return html


def slug(name: str, taken: set[str]) -> str:
    """A file name for `name` that is safe everywhere. It is added to `taken`."""
    stem = re.sub(r"[^a-z0-9.@=]+", "-", name.lower())[:SLUG_LENGTH].strip(".-") or "unnamed"
    candidates = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2)))
    free = next(candidate for candidate in candidates if candidate not in taken)
    taken.add(free)
    return free


def select(
    corpus: Corpus,
    source: str,
    corpus_slug: str,
    settings: Settings,
    observer: Observer,
    list_shards: ShardLister | None = None,
) -> SelectedPages:
    """Read the corpus once. Bad input shows here, before anything is written."""
    observer.begin(f"reading {corpus.name}", None)
    choice = tags.choose(settings.where, (page.id for page in corpus.pages()))
    if settings.sample:
        choice = replace(choice, sample=sample_ids(_chosen(corpus, choice), settings.sample))
    lister = partial(_list, choice, corpus.path)
    # Dividing a corpus into shards reads all of it, which a limit is meant to avoid.
    parts = list_shards(corpus, lister) if list_shards and not settings.limit else None
    tally = _Tally(observer)
    shards: list[tuple[Scan, range]] = []

    def from_shards() -> Iterator[Json]:
        for shard, items in parts or ():
            start = tally.pages
            yield from tally.entries(items)
            shards.append((shard, range(start, tally.pages)))

    spool = Spool()
    entries = from_shards() if parts else tally.entries(lister(corpus.scan, spool=spool))
    index = PageIndex(islice(entries, settings.limit))
    for remark in tally.remarks():
        observer.notify(f"{corpus.name}: {remark}")
    if not index:
        raise InputError(_why_empty(corpus, settings, choice))
    pages_fingerprint, gold_fingerprint = index.fingerprints()
    record = CorpusRecord(
        name=corpus.name,
        source=source,
        slug=corpus_slug,
        pages=len(index),
        pages_fingerprint=pages_fingerprint,
        gold_fingerprint=gold_fingerprint,
        credit=corpus.credit,
        licence=corpus.licence,
        published_metric=corpus.published_metric,
        skipped=dict(sorted(tally.skipped.items())),
        drafted_by=list(corpus.drafted_by),
        truncated=tally.truncated,
        later_gold={name: f"{digest:016x}" for name, digest in sorted(tally.later_gold.items())},
    )
    return SelectedPages(
        corpus, choice, record, index, shards, spool if spool.is_whole and not parts else None
    )


def _list(
    choice: tags.Choice, corpus: Path | None, scan: Scan, spool: Spool | None = None
) -> Iterator[Json | Skipped]:
    for item in scan():
        if isinstance(item, Skipped):
            yield item
        elif choice.holds(item.id, item.tags):
            yield page_entry(item, corpus, spool.add if spool else None)


class _Tally:
    """Counts what passes on its way into the index."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._examples: dict[str, list[str]] = {}
        self.pages = self.truncated = 0
        self.skipped: Counter[str] = Counter()
        self.later_gold: Counter[str] = Counter()

    def entries(self, items: Iterable[Json | Skipped]) -> Iterator[Json]:
        for item in items:
            if isinstance(item, Skipped):
                self.skipped[item.reason] += 1
                if self.skipped[item.reason] <= NAMED_SKIPS:
                    self._examples.setdefault(item.reason, []).append(item.where)
                continue
            self.pages += 1
            self.truncated += TRUNCATED in item["tags"]
            for name, digest in item.get("later_gold", {}).items():
                # Combined so that the order of the pages does not count.
                self.later_gold[name] ^= int(sha256(item["id"] + digest)[:16], 16)
            self._observer.advance()
            yield item

    def remarks(self) -> Iterator[str]:
        for reason, count in self.skipped.items():
            more = "; `pithbench corpus check` lists the rest" * (count > NAMED_SKIPS)
            yield f"skipped {count} ({reason}): {'; '.join(self._examples[reason])}{more}"
        if self.truncated:
            yield (
                f"{self.truncated} of {self.pages} pages {'is' if self.truncated == 1 else 'are'} "
                f"cut off, and tagged `{TRUNCATED}`"
            )


def _why_empty(corpus: Corpus, settings: Settings, choice: tags.Choice) -> str:
    if not settings.where:
        return f"{corpus.name} holds no pages; name a corpus with HTML pages in it"
    wanted = " and ".join(tags.conditions(settings.where))
    if choice.by_id and not choice.tags:
        offer = f"its ids are like {', '.join(page.id for page in islice(corpus.pages(), 3))}"
    else:
        offer = tags.describe(page.tags for page in corpus.pages())
    return f"no page of {corpus.name} has {wanted}; {offer}"
