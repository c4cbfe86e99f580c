"""A sample of each host's pages in a run, with their gold and votes. It is kept on disk."""

import heapq
import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pithbench.curation.voting import votes
from pithbench.errors import InputError
from pithbench.runs.observer import Observer
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.outputs import RawText
from pithbench.runs.store.run import Run
from pithbench.sites.inference import SAMPLE_PAGES
from pithbench.storage.files import sha256
from pithbench_corpora import Corpus, Page
from pithbench_corpora.own.drafts import GOLD_TAG, UNEDITED
from pithbench_rules import host_of

# Rules are tried on this many pages of a host, which finds most templates that 1% of them have.
CHECKED_PAGES = 200


@dataclass(frozen=True)
class SampledPage:
    """`file` holds pickles: the HTML, the gold, and then each vote."""

    id: str
    address: str | None
    has_gold: bool
    file: Path

    def read(self) -> tuple[str, str | None, list[str]]:
        """The HTML, the gold text and the votes' texts. This parses any Markdown among them."""
        with self.file.open("rb") as stream:
            html, gold, outputs = pickle.load(stream), pickle.load(stream), []
            while stream.peek(1):
                outputs.append(pickle.load(stream).rendered())
        return html, gold and gold.rendered(), outputs

    def append(self, *values: object) -> None:
        with self.file.open("ab") as stream:
            stream.writelines(map(pickle.dumps, values))


@dataclass(frozen=True)
class HostSample:
    """`pages` are in a seeded random order. Pages with gold are drawn first."""

    host: str
    total: int
    pages: Sequence[SampledPage]


def sample_hosts(
    run: Run, corpora: Sequence[Corpus], folder: Path, observer: Observer
) -> list[HostSample]:
    """`corpora` are the run's, and `folder` takes the pages. The largest hosts come first."""
    indexes = [PageIndex(run.pages(record)) for record in run.manifest.corpora]
    totals: Counter[str] = Counter()
    heaps: defaultdict[tuple[str, bool], list[tuple[str, int, str]]] = defaultdict(list)
    observer.begin("sampling", sum(map(len, indexes)))
    for at, (corpus, index) in enumerate(zip(corpora, indexes, strict=True)):
        for page, _ in _readable(corpus, index):
            observer.advance()
            totals[host := host_of(page.url or page.host)] += 1
            heap = heaps[host, _gold(page) is not None]
            add = heapq.heappush if len(heap) < CHECKED_PAGES else heapq.heappushpop
            add(heap, (sha256(page.id), at, page.id))

    chosen: dict[str, list[tuple[int, str]]] = {}
    for host, _ in totals.most_common():
        labelled, others = (sorted(heaps[host, has_gold]) for has_gold in (True, False))
        drawn = [*labelled[:SAMPLE_PAGES], *others, *labelled[SAMPLE_PAGES:]]
        chosen[host] = [(at, page_id) for _, at, page_id in drawn[:CHECKED_PAGES]]
    wanted = {key for keys in chosen.values() for key in keys}

    stored: list[dict[str, SampledPage]] = [{} for _ in corpora]
    for at, record in enumerate(run.manifest.corpora):
        for page, digest in _readable(corpora[at], indexes[at]):
            if (at, page.id) in wanted:
                stored[at][page.id] = _store(page, digest, folder / f"{at}-{len(stored[at])}")
        for page_id, output in votes(run, record, stored[at]):
            stored[at][page_id].append(output)
    return [
        HostSample(host, totals[host], [stored[at][page_id] for at, page_id in keys])
        for host, keys in chosen.items()
    ]


def _readable(corpus: Corpus, index: PageIndex) -> Iterator[tuple[Page, str]]:
    """The pages that the run read, each with the digest that its HTML had."""
    for page in corpus.pages():
        if (found := index.find(page.id)) and found[1]:
            yield page, found[1]


def _store(page: Page, digest: str, file: Path) -> SampledPage:
    if sha256(html := page.read()) != digest:
        raise InputError(f"page {page.id} changed since the run; restore it, or start a new run")
    gold = _gold(page)
    sampled = SampledPage(page.id, page.url or page.host, gold is not None, file)
    sampled.append(html, gold)
    return sampled


def _gold(page: Page) -> RawText | None:
    """A draft that nobody edited is only the extractors' vote again."""
    if page.tags.get(GOLD_TAG) == UNEDITED:
        return None
    if page.gold.text is not None:
        return RawText(page.gold.text)
    return None if page.gold.markdown is None else RawText(page.gold.markdown, is_markdown=True)
