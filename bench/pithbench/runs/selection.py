"""The pages of a corpus that a run covers, fingerprinted before any extractor sees them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from pithbench import tags
from pithbench.errors import InputError
from pithbench.runs.files import Json, fingerprint, sha256
from pithbench.runs.manifest import CorpusRecord, Settings
from pithbench.runs.observer import Observer
from pithbench_corpora import Corpus, Page, Skipped, UnreadablePage

GOLD_DIGEST_LENGTH = 12
SLUG_LENGTH = 60
NAMED_SKIPS = 5


@dataclass(frozen=True)
class Selection:
    corpus: Corpus
    settings: Settings
    record: CorpusRecord
    index: list[Json]

    def pages(self) -> Iterator[tuple[int, Page]]:
        """Stream the pages again, with their positions, and notice if they have changed."""
        chosen = _chosen(self.corpus.pages(), self.settings)
        for position, entry in enumerate(self.index):
            page = next(chosen, None)
            if page is None or page.id != entry["id"]:
                raise changed_page(entry["id"])
            yield position, page

    def positions(self) -> dict[str, int]:
        return {entry["id"]: position for position, entry in enumerate(self.index)}


def changed_page(page_id: str) -> InputError:
    return InputError(f"page {page_id} changed during the run; restore it, or start a new run")


def read_unchanged(page: Page, entry: Json) -> str:
    """The very text that was fingerprinted, so that every extractor gets the same."""
    html = page.read()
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
    corpus: Corpus, source: str, corpus_slug: str, settings: Settings, observer: Observer
) -> Selection:
    """Read the corpus once. Bad input shows here, before anything is written."""
    skipped: Counter[str] = Counter()
    examples: dict[str, list[str]] = {}

    def counting_skips() -> Iterator[Page]:
        for item in corpus.scan():
            if isinstance(item, Skipped):
                skipped[item.reason] += 1
                if skipped[item.reason] <= NAMED_SKIPS:
                    examples.setdefault(item.reason, []).append(item.where)
            else:
                yield item

    observer.begin(f"reading {corpus.name}", None)
    index = []
    for page in _chosen(counting_skips(), settings):
        index.append(_entry(page))
        observer.advance()
    for reason, count in skipped.items():
        more = "; `pithbench corpus check` lists the rest" * (count > NAMED_SKIPS)
        named = "; ".join(examples[reason])
        observer.notify(f"{corpus.name}: skipped {count} ({reason}): {named}{more}")
    if not index:
        raise InputError(_why_empty(corpus, settings))
    record = CorpusRecord(
        name=corpus.name,
        source=source,
        slug=corpus_slug,
        pages=len(index),
        pages_fingerprint=fingerprint(sorted((entry["id"], entry["sha256"]) for entry in index)),
        gold_fingerprint=fingerprint(sorted((entry["id"], entry["gold"]) for entry in index)),
        credit=corpus.credit,
        licence=corpus.licence,
        published_metric=corpus.published_metric,
        skipped=dict(sorted(skipped.items())),
        drafted_by=list(corpus.drafted_by),
    )
    return Selection(corpus, settings, record, index)


def _chosen(pages: Iterator[Page], settings: Settings) -> Iterator[Page]:
    return islice((p for p in pages if tags.matches(p.tags, settings.where)), settings.limit)


def _entry(page: Page) -> Json:
    gold, _ = page.gold.parts()
    entry: Json = {"id": page.id, "sha256": "", "gold": fingerprint([gold])[:GOLD_DIGEST_LENGTH]}
    try:
        entry["sha256"] = sha256(page.read())
    except UnreadablePage as problem:
        entry["problem"] = str(problem)
    if site := page.site:
        entry["site"] = sha256(site)[:GOLD_DIGEST_LENGTH]
    if page.gold.blocks:
        entry["sentinel"] = True
    return entry | {"tags": dict(sorted(page.tags.items()))}


def _why_empty(corpus: Corpus, settings: Settings) -> str:
    if not settings.where:
        return f"{corpus.name} holds no pages; name a corpus with HTML pages in it"
    wanted = " and ".join(tags.conditions(settings.where))
    offer = tags.describe(page.tags for page in corpus.pages())
    return f"no page of {corpus.name} has {wanted}; {offer}"
