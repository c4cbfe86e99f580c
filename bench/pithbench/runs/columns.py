"""One extractor's stored results on one corpus, as arrays with an entry per page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pithbench import tags
from pithbench.runs.files import Json
from pithbench.runs.manifest import CorpusRecord, ExtractorRecord
from pithbench.runs.store import SUCCESSES, Run
from pithbench.score import METRICS

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Strings = NDArray[np.str_]
Digests = NDArray[np.bytes_]
Numbers = NDArray[np.int32]

REAL = "real"
_PAGE_FIELDS = ("sha256", "site", "sentinel", "problem")
_DIGEST_LENGTH = 12  # As in a handshake's `trained_pages`.
CLOCKS = ("cpu_ms", "wall_ms")
SERVER_TOKENS = ("prompt_tokens", "completion_tokens")


@dataclass(frozen=True)
class Column:
    """`terms` holds each metric's additive terms, with a row of NaN where a page lacks gold.

    `leaked` and `lost` count blocks by their place in the source. `named` holds the ids of the
    leaked and of the lost blocks, for sentinel pages only, by the page's position. `seen` marks
    the pages that the extractor was developed or trained on. `costs` holds the `CLOCKS` and
    `SERVER_TOKENS` that were measured, each as a mean over repeats.
    """

    run: Run
    corpus: CorpusRecord
    extractor: ExtractorRecord
    status: Strings
    digest: Digests
    text_digest: Digests
    metadata_digest: Digests
    stable: Mask
    words: Floats
    seen: Mask
    metadata_failed: Mask
    costs: dict[str, Floats]
    terms: dict[str, Floats]
    leaked: dict[str, Floats]
    lost: dict[str, Floats]
    named: dict[int, tuple[list[str], list[str]]]

    @property
    def failed(self) -> Mask:
        return ~np.isin(self.status, SUCCESSES)

    @property
    def repeats(self) -> int:
        return self.run.manifest.settings.repeat

    @property
    def developed_here(self) -> bool:
        """Whether the extractor was developed on any of these very pages."""
        return bool(self.seen.any())

    @property
    def cross_validated(self) -> bool:
        return self.corpus.name in self.extractor.handshake.cross_validated_on

    @property
    def output(self) -> str:
        """What the run asked for: `text` or `markdown`."""
        return self.run.manifest.settings.output

    def cost(self, name: str) -> Floats:
        """One of `costs`, NaN where it was not measured."""
        return self.costs.get(name, np.full(len(self.status), np.nan))

    def judged(self, metric: str) -> Mask:
        """The pages whose gold supports `metric`."""
        if metric not in self.terms:
            return np.zeros(len(self.status), dtype=bool)
        judged: Mask = ~np.isnan(self.terms[metric][:, 0])
        return judged

    def page_scores(self, metric: str, undefined: float = 1.0) -> Floats:
        """The metric on each page alone: NaN without gold, `undefined` for nought of nought."""
        scores = np.full(len(self.status), np.nan)
        if (judged := self.judged(metric)).any():
            values = METRICS[metric].value(self.terms[metric][judged])
            scores[judged] = np.nan_to_num(values, nan=undefined)
        return scores


def page_kinds(pages: Sequence[Json]) -> Strings:
    """`stress`, `realistic` or `real`. Leak is never pooled over these."""
    return np.array(
        [page["tags"].get("kind", "stress") if page.get("sentinel") else REAL for page in pages]
    )


def page_sites(pages: Sequence[Json]) -> Numbers | None:
    """Each page's site as a number, for `stats`. A page without one has a negative of its own."""
    names = sorted({page["site"] for page in pages if page.get("site")})
    numbers = {name: number for number, name in enumerate(names)}
    sites = (numbers.get(page.get("site"), -1 - at) for at, page in enumerate(pages))
    return np.fromiter(sites, np.int32) if names else None


def shared_pages(parts: Sequence[tuple[Run, CorpusRecord]]) -> list[Json]:
    """What reports need of the pages that several runs share. A later run may know more of them.

    All are held at once, so digests of gold are left out, and equal tags are one object.
    """
    pages: dict[str, Json] = {}
    tag_sets: dict[tuple[tuple[str, str], ...], Json] = {}
    for run, corpus in parts:
        for record in run.pages(corpus):
            page = pages.setdefault(record["id"], {"id": record["id"], "tags": {}})
            merged = record["tags"] | page["tags"]
            page["tags"] = tag_sets.setdefault(tuple(merged.items()), merged)
            page |= {key: record[key] for key in _PAGE_FIELDS if key in record}
    return list(pages.values())


def block_ids(by_place: Mapping[str, list[str]]) -> list[str]:
    return [block for blocks in by_place.values() for block in blocks]


def load_column(
    run: Run, corpus: CorpusRecord, extractor: ExtractorRecord, pages: Sequence[Json]
) -> Column:
    """Entries follow the order of `pages`, which may come from another run of the same pages."""
    size = len(pages)
    positions = {page["id"]: position for position, page in enumerate(pages)}
    metrics = [METRICS[name] for name in run.manifest.metrics]
    status = np.zeros(size, "U8")
    digests = {key: np.zeros(size, "S16") for key in ("digest", "text_digest", "metadata_digest")}
    stable, metadata_failed, words = np.zeros(size, bool), np.zeros(size, bool), np.zeros(size)
    terms: dict[str, Floats] = {}
    places: dict[str, dict[str, Floats]] = {
        key: defaultdict(lambda: np.zeros(size)) for key in ("leaked", "lost")
    }
    named = {}
    for score in run.scores(corpus, extractor):
        at, counts = positions[score["id"]], score["counts"]
        score["digest"] = score["digests"][0]
        status[at] = score["status"]
        for key, values in digests.items():
            values[at] = score.get(key, "")
        stable[at] = len(set(score["digests"])) == 1
        metadata_failed[at] = "metadata_error" in score
        words[at] = counts["length"][0]
        for metric in metrics:
            if metric.family in counts:
                row = metric.terms(counts[metric.family])
                if metric.name not in terms:
                    terms[metric.name] = np.full((size, len(row)), np.nan)
                terms[metric.name][at] = row
        for key, by_place in places.items():
            for place, blocks in score.get(key, {}).items():
                by_place[place][at] = len(blocks)
        if pages[at].get("sentinel"):
            named[at] = (block_ids(score.get("leaked", {})), block_ids(score.get("lost", {})))
    return Column(
        run,
        corpus,
        extractor,
        status,
        **digests,
        stable=stable,
        words=words,
        seen=_seen(corpus, extractor, pages),
        metadata_failed=metadata_failed,
        costs=_costs(run.timings(corpus, extractor), positions),
        terms={name: terms[name] for name in METRICS if name in terms},
        leaked=dict(places["leaked"]),
        lost=dict(places["lost"]),
        named=named,
    )


def _seen(corpus: CorpusRecord, extractor: ExtractorRecord, pages: Sequence[Json]) -> Mask:
    """By the corpus's name, or by the page's digest, which finds it in a copy too."""
    handshake, name = extractor.handshake, corpus.name
    seen = np.full(len(pages), name in handshake.developed_on)
    if seen.any() and name in handshake.unseen:
        unseen = tags.parse_where([handshake.unseen[name]])
        seen &= [not tags.matches(page["tags"], unseen) for page in pages]
    if handshake.trained_pages and name not in handshake.cross_validated_on:
        trained = set(handshake.trained_pages)
        seen |= [page["sha256"][:_DIGEST_LENGTH] in trained for page in pages]
    return seen


def _costs(timings: Iterable[Json], positions: Mapping[str, int]) -> dict[str, Floats]:
    costs: dict[str, Floats] = defaultdict(lambda: np.full(len(positions), np.nan))
    for timing in timings:
        for name in (*CLOCKS, *SERVER_TOKENS):
            if repeats := timing.get(name):
                costs[name][positions[timing["id"]]] = sum(repeats) / len(repeats)
    return dict(costs)
