"""One extractor's stored results on one corpus, as arrays with an entry per page."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pithbench import tags
from pithbench.report.compute.arrays import Entry, Key, PageArrays
from pithbench.runs.store.entries import DIGEST_LENGTH
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.manifest import CorpusRecord, ExtractorRecord
from pithbench.runs.store.run import Run
from pithbench.score import METRICS
from pithbench.score.metric import Metric
from pithbench.storage.files import Json
from pithbench_adapters import SUCCESSES
from pithbench_rules import Rules, parse_rules

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Strings = NDArray[np.str_]
Digests = NDArray[np.bytes_]
Numbers = NDArray[np.int32]

REAL = "real"
CLOCKS = ("cpu_ms", "wall_ms")
SERVER_TOKENS = ("prompt_tokens", "completion_tokens")


@dataclass(frozen=True)
class Column:
    """One extractor's results. Every array has an entry for each page of the corpus.

    The masks are in memory. The other arrays are read from disk each time that they are used.
    """

    run: Run
    corpus: CorpusRecord
    extractor: ExtractorRecord
    arrays: PageArrays
    failed: Mask
    # Pages that were run more than once, and pages whose repeats all gave the same output.
    repeated: Mask
    stable: Mask
    # Pages that the extractor was developed or trained on.
    seen: Mask
    metadata_failed: Mask
    # Those of CLOCKS and SERVER_TOKENS that were measured, each as a mean over repeats.
    costs: Mapping[str, Floats]
    # Each metric's terms, which add up over pages. A page that it cannot judge has a row of NaN.
    terms: Mapping[str, Floats]
    # How many blocks leaked or were lost, by their place in the source. NaN stands for none.
    leaked: Mapping[str, Floats]
    lost: Mapping[str, Floats]
    # For the position of each sentinel page, the ids of its leaked blocks and of its lost ones.
    named: dict[int, tuple[list[str], list[str]]]

    @property
    def status(self) -> Strings:
        return self.arrays.read("status")

    @property
    def digest(self) -> Digests:
        return self.arrays.read("digest")

    @property
    def text_digest(self) -> Digests:
        return self.arrays.read("text_digest")

    @property
    def metadata_digest(self) -> Digests:
        return self.arrays.read("metadata_digest")

    @property
    def rule_state(self) -> Strings:
        """What site rules did for each page's gold, as a `RuleState`. Empty for other gold."""
        return self.arrays.read("rule")

    @property
    def words(self) -> Floats:
        return self.arrays.read("words")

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
        return self.costs[name] if name in self.costs else np.full(len(self.failed), np.nan)

    def judged(self, metric: str) -> Mask:
        """The pages whose gold supports `metric`."""
        if metric not in self.terms:
            return np.zeros(len(self.failed), dtype=bool)
        judged: Mask = ~np.isnan(self.terms[metric][:, 0])
        return judged

    def value(self, metric: str, among: Mask | bool = True) -> float:
        """The metric over those pages `among` the corpus's that it can judge."""
        return float(METRICS[metric].value(self.terms[metric][self.judged(metric) & among].sum(0)))

    def page_scores(self, metric: str, undefined: float = 1.0) -> Floats:
        """The metric on each page alone: NaN without gold, and `undefined` where it is 0 / 0."""
        scores = np.full(len(self.failed), np.nan)
        if (judged := self.judged(metric)).any():
            values = METRICS[metric].value(self.terms[metric][judged])
            scores[judged] = np.nan_to_num(values, nan=undefined)
        return scores


def page_kinds(pages: Iterable[Json]) -> Strings:
    """Each page's kind: `stress`, `realistic` or `real`. Leak is reported apart for each kind."""
    return np.array(
        [page["tags"].get("kind", "stress") if page.get("sentinel") else REAL for page in pages]
    )


def page_sites(pages: Iterable[Json]) -> Numbers | None:
    """Each page's site as a number. Each page without a site gets a different negative number."""
    sites = np.fromiter((page.get("site") or "" for page in pages), f"S{DIGEST_LENGTH}")
    known = sites != b""
    numbers = -1 - np.arange(len(sites), dtype=np.int32)
    numbers[known] = np.unique(sites[known], return_inverse=True)[1]
    return numbers if known.any() else None


def at_shared_versions(*runs: Run) -> list[Run]:
    """The runs, each to be read at the earliest version of each metric that any of them has."""
    earliest: dict[str, Metric] = {}
    for run in runs:
        for name, signature in run.manifest.metrics.items():
            signed = METRICS[name].as_signed(signature)
            if signed.version < earliest.get(name, METRICS[name]).version:
                earliest[name] = signed

    def lowered(name: str, signature: str) -> str:
        is_known = METRICS[name].as_signed(signature).signature == signature
        return earliest[name].signature if name in earliest and is_known else signature

    metrics = ({n: lowered(n, s) for n, s in run.manifest.metrics.items()} for run in runs)
    return [
        replace(run, manifest=replace(run.manifest, metrics=own))
        for run, own in zip(runs, metrics, strict=True)
    ]


def shared_pages(parts: Sequence[tuple[Run, CorpusRecord]]) -> PageIndex:
    """The records of the first run's pages, with the fields and tags that only other runs have."""
    return reduce(_merged, (PageIndex(run.pages(corpus)) for run, corpus in parts))


def _merged(earlier: PageIndex, later: PageIndex) -> PageIndex:
    pairs = ((page, later[at]) for at, page in later.locate(earlier))
    return PageIndex(page | more | {"tags": more["tags"] | page["tags"]} for page, more in pairs)


def block_ids(by_place: Mapping[str, list[str]]) -> list[str]:
    return [block for blocks in by_place.values() for block in blocks]


def load_column(
    run: Run, corpus: CorpusRecord, extractor: ExtractorRecord, pages: PageIndex
) -> Column:
    """Entries follow the order of `pages`, which may come from another run of the same pages."""
    metrics = [METRICS[name].as_signed(signed) for name, signed in run.manifest.metrics.items()]
    failed, stable, repeated, metadata_failed = np.zeros((4, len(pages)), bool)
    sentinels = {at for at, page in enumerate(pages) if page.get("sentinel")}
    named = {}

    def entries() -> Iterator[Entry]:
        for at, score in pages.locate(run.scores(corpus, extractor)):
            failed[at] = score["status"] not in SUCCESSES
            stable[at] = len(set(score["digests"])) == 1
            repeated[at] = len(score["digests"]) > 1
            metadata_failed[at] = "metadata_error" in score
            if at in sentinels:
                named[at] = (block_ids(score.get("leaked", {})), block_ids(score.get("lost", {})))
            yield at, _values(score, metrics)
        for at, timing in pages.locate(run.timings(corpus, extractor)):
            costs = (name for name in (*CLOCKS, *SERVER_TOKENS) if timing.get(name))
            means: dict[Key, Any] = {("costs", n): sum(timing[n]) / len(timing[n]) for n in costs}
            yield at, means

    arrays = PageArrays(len(pages), entries())
    return Column(
        run,
        corpus,
        extractor,
        arrays,
        failed=failed,
        stable=stable,
        repeated=repeated,
        seen=_seen(corpus, extractor, pages) | _ruled_alike(run, extractor, arrays),
        metadata_failed=metadata_failed,
        costs=arrays.group("costs"),
        terms=arrays.group("terms", order=METRICS),
        leaked=arrays.group("leaked"),
        lost=arrays.group("lost"),
        named=named,
    )


def _values(score: Json, metrics: list[Metric]) -> dict[Key, Any]:
    counts = score["counts"]
    values: dict[Key, Any] = {
        ("status",): score["status"],
        ("digest",): score["digests"][0].encode(),
        ("text_digest",): score["text_digest"].encode(),
        ("metadata_digest",): score.get("metadata_digest", "").encode(),
        ("rule",): score.get("rule", ""),
        ("words",): counts["length"][0],
    }
    for metric in metrics:
        if (own := metric.counts_in(counts)) is not None:
            values["terms", metric.name] = metric.terms(own)
    for key in ("leaked", "lost"):
        for place, blocks in score.get(key, {}).items():
            values[key, place] = len(blocks)
    return values


def _seen(corpus: CorpusRecord, extractor: ExtractorRecord, pages: PageIndex) -> Mask:
    """The pages that the extractor was developed on, known by corpus, digest or address."""
    handshake, name = extractor.handshake, corpus.name
    seen = np.full(len(pages), name in handshake.developed_on)
    if seen.any() and name in handshake.unseen:
        unseen = tags.parse_where([handshake.unseen[name]])
        seen &= [not tags.matches(page["tags"], unseen) for page in pages]
    if handshake.trained_pages and name not in handshake.cross_validated_on:
        digests, addresses = set(handshake.trained_pages), set(handshake.trained_addresses)
        seen |= [
            page["sha256"][:DIGEST_LENGTH] in digests or page.get("canonical") in addresses
            for page in pages
        ]
    return seen


def _ruled_alike(run: Run, extractor: ExtractorRecord, arrays: PageArrays) -> Mask:
    """The pages whose gold comes from site rules, if the extractor applies any of those rules."""
    shared = set(site_rules(run).digests).intersection(extractor.handshake.developed_on)
    return np.isin(arrays.read("rule"), ("confirmed", "unconfirmed") if shared else ())


def site_rules(run: Run) -> Rules:
    return parse_rules(run.manifest.rules) if run.manifest.rules else Rules({})
