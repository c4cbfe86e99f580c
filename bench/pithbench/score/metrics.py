"""The table of metrics. Each is a function of sums over pages, so resampling is cheap."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pithbench.errors import InputError
from pithbench.score.meanings import MEANINGS
from pithbench.score.structure.units import KINDS
from pithbench.score.tokenizer import Tokenizer, load_tokenizer

Floats = NDArray[np.float64]
Counts = Sequence[float]
Terms = tuple[float, ...]

_WORDS = "tok:nfkc-casefold"
_SHINGLES = "tok:word-chars|n:4"
_SNIPPETS = "match:collapsed-whitespace"
_BLOCKS = "tok:nfkc-casefold|gram:20"
_UNITS = "markdown:gfm+math|tok:nfkc-casefold"
_BY_TOKENIZER = "tokenizer"
CHUNK_WORDS = 200


def _ratio(sums: Floats, first: int = 0) -> Floats:
    above, below = sums[..., first], sums[..., first + 1]
    ratio = np.full(np.shape(above), np.nan)
    np.divide(above, below, out=ratio, where=below > 0)
    return ratio


@dataclass(frozen=True)
class Metric:
    """How to get a figure from the counts of one `family`.

    `terms` turns one page's counts into numbers that add up over pages, and `value` turns their
    sums, on the last axis, into the figure: NaN where it is undefined. If `is_count`, the two
    sums are a count and its total. Only a Markdown run has the metrics that are `of_markdown`.
    """

    name: str
    family: str
    settings: str
    terms: Callable[[Counts], Terms]
    value: Callable[[Floats], Floats] = _ratio
    higher_is_better: bool = True
    optional: bool = False
    is_count: bool = False
    version: int = 1
    of_markdown: bool = False

    @property
    def signature(self) -> str:
        """Figures are comparable only if their signatures are equal."""
        return f"{self.name}|v{self.version}|{self.settings}"

    @property
    def meaning(self) -> str:
        """One plain line for a reader who has not met the metric."""
        return MEANINGS[self.name]


# The next functions take the counts [shared, in the output, in the gold].


def _page_precision(counts: Counts) -> Terms:
    shared, output, gold = counts
    return (shared / output if output else float(not gold), 1)


def _page_recall(counts: Counts) -> Terms:
    shared, output, gold = counts
    return (shared / gold if gold else float(not output), 1)


def page_f1(counts: Counts) -> Terms:
    shared, output, gold = counts
    return (2 * shared / (output + gold) if output + gold else 1.0, 1)


def _precision_if_output(counts: Counts) -> Terms:
    shared, output, _ = counts
    return (shared / output, 1) if output else (0, 0)


def _recall_if_gold(counts: Counts) -> Terms:
    shared, _, gold = counts
    return (shared / gold, 1) if gold else (0, 0)


def _both_means(counts: Counts) -> Terms:
    return _precision_if_output(counts) + _recall_if_gold(counts)


def _f1_of_means(sums: Floats) -> Floats:
    precision, recall = _ratio(sums), _ratio(sums, 2)
    f1 = _ratio(np.stack([2 * precision * recall, precision + recall], axis=-1))
    return np.where((precision == 0) | (recall == 0), 0.0, f1)


def _pooled_f1(counts: Counts) -> Terms:
    shared, output, gold = counts
    return (2 * shared, output + gold)


def _edit_similarity(counts: Counts) -> Terms:
    edits, longer = counts
    return (1 - edits / longer if longer else 1.0, 1)


def _pick(count: int, total: int) -> Callable[[Counts], Terms]:
    return lambda counts: (counts[count], counts[total])


def _page_share(counts: Counts) -> Terms:
    return (counts[0] / counts[1], 1)


def _of_structure(name: str, family: str, optional: bool = False) -> Metric:
    return Metric(name, family, _UNITS, _page_share, optional=optional, of_markdown=True)


def _of_tokens(name: str, family: str, terms: Callable[[Counts], Terms]) -> Metric:
    return Metric(name, family, _BY_TOKENIZER, terms, higher_is_better=False, optional=True)


def _fault_rate(name: str, family: str, settings: str, first: int = 0) -> Metric:
    terms = _pick(first, first + 1)
    return Metric(name, family, settings, terms, higher_is_better=False, is_count=True)


METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in [
        Metric("word-f1", "word", _WORDS, page_f1),
        Metric("word-precision", "word", _WORDS, _page_precision),
        Metric("word-recall", "word", _WORDS, _page_recall),
        Metric("shingle-f1", "shingle", _SHINGLES, _both_means, _f1_of_means),
        Metric("shingle-precision", "shingle", _SHINGLES, _precision_if_output),
        Metric("shingle-recall", "shingle", _SHINGLES, _recall_if_gold),
        Metric("wcxb-f1", "wcxb", "tok:word-chars-lower", page_f1),
        Metric("snippet-f1", "snippet", _SNIPPETS, _pooled_f1),
        Metric("snippet-precision", "snippet", _SNIPPETS, _pick(0, 1)),
        Metric("snippet-recall", "snippet", _SNIPPETS, _pick(0, 2)),
        Metric("block-recall", "block", _BLOCKS, _pick(0, 1), is_count=True),
        _fault_rate("block-leak", "block", _BLOCKS, first=2),
        _fault_rate("chunk-leak", "chunk", f"{_BLOCKS}|chunk:{CHUNK_WORDS}"),
        _fault_rate("unjudged-words", "unjudged", _BLOCKS),
        _of_structure("structure-f1", "structure"),
        *(_of_structure(f"{kind}-recall", kind) for kind in KINDS),
        Metric(
            "markdown-snippet-f1", "markdown-snippet", "match:exact", _pooled_f1, of_markdown=True
        ),
        _of_structure("table-teds", "teds", optional=True),
        _of_tokens("tokens", "tokens", lambda counts: (counts[0], 1)),
        _of_tokens("boilerplate-tokens", "boilerplate-tokens", _pick(0, 1)),
        Metric("rouge-lsum", "rouge", f"{_WORDS}|split:newline", page_f1, optional=True),
        Metric("edit-similarity", "edit", _WORDS, _edit_similarity, optional=True),
        Metric("title-accuracy", "title", _WORDS, _pick(0, 1), optional=True, is_count=True),
        Metric("author-accuracy", "author", _WORDS, _pick(0, 1), optional=True, is_count=True),
        Metric("date-accuracy", "date", "match:day", _pick(0, 1), optional=True, is_count=True),
    ]
}


def signatures(
    optional: Collection[str], markdown: bool = False, tokenizer: Tokenizer | None = None
) -> dict[str, str]:
    """The metrics of a run that asks for `optional`. Those of tokens come as a pair."""
    if unknown := sorted(set(optional) - set(METRICS)):
        offered = ", ".join(name for name, metric in METRICS.items() if metric.optional)
        raise InputError(f"there is no metric {unknown[0]}; those on request are {offered}")
    if not markdown and (lacking := [name for name in optional if METRICS[name].of_markdown]):
        raise InputError(f"{lacking[0]} is a metric of Markdown; run with --output markdown")
    counting = any(METRICS[name].settings == _BY_TOKENIZER for name in optional)
    chosen = {}
    for name, metric in METRICS.items():
        if metric.settings == _BY_TOKENIZER:
            if counting:
                settings = (tokenizer or load_tokenizer()).signature
                chosen[name] = replace(metric, settings=settings).signature
        elif (markdown or not metric.of_markdown) and (name in optional or not metric.optional):
            chosen[name] = metric.signature
    return chosen
