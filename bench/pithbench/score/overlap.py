"""Counts of what an output shares with the gold, order aside."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from pithbench.score.text import BATCH, collapsed, pieces, plain_words
from pithbench_corpora.page import Gold

SHINGLE_WORDS = 4
_SHINGLE_WEIGHTS = np.cumprod(np.full(SHINGLE_WORDS, 0x9E3779B97F4A7C15, dtype=np.uint64))
_MARKUP = re.compile(r"(?:^| )(?:[-+>]|#+|\d+[.)]) |[*`|]")

# One distinct 64-bit key for each item and each further copy of it, so that a bag is a sorted
# set. That is several times faster than a Counter. The keys hold within one process only.
Bag = NDArray[np.uint64]


def word_bag(words: Sequence[str]) -> Bag:
    return bag_of([hashes_of(words)])


def wcxb_bag(text: str) -> Bag:
    return bag_of([hashes_of(plain_words(piece.lower())) for piece in pieces(text)])


def shingle_bag(text: str) -> Bag:
    words = np.concatenate([hashes_of(plain_words(piece)) for piece in pieces(text)])
    if len(words) < SHINGLE_WORDS:
        return word_bag([" ".join(plain_words(text))] if len(words) else [])
    words = np.convolve(words, _SHINGLE_WEIGHTS, "valid").astype(np.uint64, copy=False)
    return _numbered(words)


def overlap(gold: Bag, output: Bag) -> list[float]:
    """[items in both, items of the output, items of the gold]"""
    shared = 0
    for start in range(0, len(output) if len(gold) else 0, BATCH):
        keys = output[start : start + BATCH]
        shared += int(np.count_nonzero(gold[np.searchsorted(gold[:-1], keys)] == keys))
    return [shared, len(output), len(gold)]


def hashes_of(words: Sequence[str]) -> NDArray[np.uint64]:
    return np.fromiter(map(hash, words), np.int64, len(words)).view(np.uint64)


def bag_of(hashes: list[NDArray[np.uint64]]) -> Bag:
    """This empties the list, to free its memory."""
    keys = np.concatenate(hashes)
    hashes.clear()
    return _numbered(keys)


def _numbered(keys: NDArray[np.uint64]) -> Bag:
    """Add to each key the number of its earlier copies, in place."""
    keys.sort()
    firsts = np.arange(len(keys), dtype=np.uint32)
    firsts[1:][keys[1:] == keys[:-1]] = 0
    keys -= np.maximum.accumulate(firsts, out=firsts)
    keys += np.arange(len(keys), dtype=np.uint32)
    return keys


def snippet_counts(gold: Gold, text: str, markdown: str = "") -> list[float]:
    """[wanted snippets found, snippets of either kind found, wanted snippets]

    Of `markdown`, marks of emphasis and code that failed to render are passed over. A snippet
    that has markup of its own, such as "- First", may also stand in the Markdown itself.
    """
    text = collapsed(text)
    unmarked = _without_marks(text) if markdown else text
    raw = cache(partial(collapsed, markdown))

    def has(snippet: str) -> bool:
        if snippet in text or (unmarked is not text and snippet in unmarked):
            return True
        return bool(markdown and _MARKUP.search(snippet)) and snippet in raw()

    def found(snippets: Iterable[str]) -> int:
        return sum(has(collapsed(snippet)) for snippet in snippets) if text else 0

    wanted = found(gold.with_snippets)
    return [wanted, wanted + found(gold.without_snippets), len(gold.with_snippets)]


def _without_marks(text: str) -> str:
    return text.replace("*", "").replace("`", "").replace("\\", "")


def markdown_snippet_counts(gold: Gold, markdown: str) -> list[float]:
    """As `snippet_counts`, in the Markdown as it stands: there, whitespace has meaning."""
    markdown = markdown.replace("\r\n", "\n")
    wanted = sum(snippet in markdown for snippet in gold.markdown_with)
    unwanted = sum(snippet in markdown for snippet in gold.markdown_without)
    return [wanted, wanted + unwanted, len(gold.markdown_with)]
