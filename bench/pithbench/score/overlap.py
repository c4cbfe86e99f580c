"""Counts of what an output shares with the gold, order aside."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import repeat

from pithbench.score.text import plain_words
from pithbench_corpora.page import Gold

SHINGLE_WORDS = 4

Bag = Counter[Hashable]


def word_bag(words: Iterable[str]) -> Bag:
    return Counter(words)


def wcxb_bag(text: str) -> Bag:
    return Counter(plain_words(text.lower()))


def shingle_bag(text: str) -> Bag:
    words = plain_words(text)
    if 0 < len(words) < SHINGLE_WORDS:
        return Counter([tuple(words)])
    return Counter(zip(*(words[start:] for start in range(SHINGLE_WORDS)), strict=False))


def overlap(gold: Bag, output: Bag) -> list[float]:
    """[items in both, items of the output, items of the gold]"""
    shared = sum(map(min, output.values(), map(gold.get, output, repeat(0))))
    return [shared, output.total(), gold.total()]


def snippet_counts(gold: Gold, text: str) -> list[float]:
    """[wanted snippets found, snippets of either kind found, wanted snippets]"""
    collapsed = " ".join(text.split())

    def found(snippets: Iterable[str]) -> int:
        return sum(" ".join(s.split()) in collapsed for s in snippets) if collapsed else 0

    wanted = found(gold.with_snippets)
    return [wanted, wanted + found(gold.without_snippets), len(gold.with_snippets)]
