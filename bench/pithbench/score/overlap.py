"""Counts of what an output shares with the gold, order aside."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from pithbench.score.text import plain_words
from pithbench_corpora.page import Gold

SHINGLE_WORDS = 4
_SHINGLE_WEIGHTS = np.cumprod(np.full(SHINGLE_WORDS, 0x9E3779B97F4A7C15, dtype=np.uint64))
_MARKUP = re.compile(r"(?:^| )(?:[-+>]|#+|\d+[.)]) |[*`|]")

# One distinct 64-bit key for each item and each further copy of it, so that a bag is a set.
# That is several times faster than a Counter. The keys hold within one process only.
Bag = NDArray[np.uint64]


def word_bag(words: Sequence[str]) -> Bag:
    return _bag(_hashes(words))


def wcxb_bag(text: str) -> Bag:
    return word_bag(plain_words(text.lower()))


def shingle_bag(text: str) -> Bag:
    words = plain_words(text)
    if len(words) < SHINGLE_WORDS:
        return word_bag([" ".join(words)] if words else [])
    return _bag(np.convolve(_hashes(words), _SHINGLE_WEIGHTS, "valid").astype(np.uint64))


def overlap(gold: Bag, output: Bag) -> list[float]:
    """[items in both, items of the output, items of the gold]"""
    return [len(np.intersect1d(gold, output, assume_unique=True)), len(output), len(gold)]


def _hashes(words: Sequence[str]) -> NDArray[np.uint64]:
    return np.fromiter(map(hash, words), np.int64, len(words)).view(np.uint64)


def _bag(hashes: NDArray[np.uint64]) -> Bag:
    keys = np.sort(hashes)
    earlier_copies = np.arange(len(keys)) - np.searchsorted(keys, keys)
    return keys + earlier_copies.astype(np.uint64)


def snippet_counts(gold: Gold, text: str, markdown: str = "") -> list[float]:
    """[wanted snippets found, snippets of either kind found, wanted snippets]

    A snippet that has markup of its own, such as "- First", may also stand in the `markdown`.
    """
    collapsed = " ".join(text.split())

    def has(snippet: str) -> bool:
        if snippet in collapsed:
            return True
        return bool(markdown and _MARKUP.search(snippet)) and snippet in " ".join(markdown.split())

    def found(snippets: Iterable[str]) -> int:
        return sum(has(" ".join(s.split())) for s in snippets) if collapsed else 0

    wanted = found(gold.with_snippets)
    return [wanted, wanted + found(gold.without_snippets), len(gold.with_snippets)]


def markdown_snippet_counts(gold: Gold, markdown: str) -> list[float]:
    """As `snippet_counts`, in the Markdown as it stands: there, whitespace has meaning."""
    markdown = markdown.replace("\r\n", "\n")
    wanted = sum(snippet in markdown for snippet in gold.markdown_with)
    unwanted = sum(snippet in markdown for snippet in gold.markdown_without)
    return [wanted, wanted + unwanted, len(gold.markdown_with)]
