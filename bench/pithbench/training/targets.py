"""How much of each block the gold holds. Each word of the gold is given to one block at most."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pithbench.score import tokens
from pithbench_pith.arrays import Array

_GRAM = 3
# A shorter block could match by chance, so it must fill a gap or a line of the gold.
_LONG_WORDS = 6
_MIN_SHARE = 0.3
# Bounds the work on gold that repeats itself.
_MAX_PLACES = 50


class _Gold:
    def __init__(self, text: str) -> None:
        self.words: list[str] = []
        self.line_edges = {0}
        for line in text.splitlines():
            self.words += tokens(line)
            self.line_edges.add(len(self.words))
        self.free = [True] * len(self.words)
        self._spent = [False] * len(self.words)
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for at in reversed(range(len(self.words))):
            for gram in {tuple(self.words[at : at + size]) for size in range(1, _GRAM + 1)}:
                self._places[gram].append(at)

    def places(self, words: Sequence[str]) -> list[int]:
        """Where the gold may go on with these words, earliest first."""
        places = self._places.get(tuple(words[:_GRAM]), [])
        while places and self._spent[places[-1]]:
            places.pop()
        return places[: -_MAX_PLACES - 1 : -1]

    def run(self, at: int, words: Sequence[str], start: int) -> int:
        """How many words from `start` the gold still offers at this place."""
        length, most = 0, min(len(words) - start, len(self.words) - at)
        while (
            length < most
            and self.free[at + length]
            and self.words[at + length] == words[start + length]
        ):
            length += 1
        return length

    def mark(self, at: int, length: int, *, free: bool) -> None:
        self.free[at : at + length] = [free] * length

    def spend(self, at: int, length: int) -> None:
        """Make a claim final."""
        self.mark(at, length, free=False)
        self._spent[at : at + length] = [True] * length

    def is_edge(self, at: int) -> bool:
        return at in self.line_edges or not (self.free[at - 1] and self.free[at])


def gold_shares(blocks: Sequence[Sequence[str]], gold_text: str, favoured: Array) -> Array:
    """Of equal blocks, the gold goes to the more favoured, or for short ones to the nearer."""
    gold, shares = _Gold(gold_text), np.zeros(len(blocks))
    lengths = np.array(list(map(len, blocks)))
    for index in np.lexsort((-lengths, -favoured)).tolist():
        if lengths[index] >= _LONG_WORDS:
            shares[index] = _claim_parts(gold, blocks[index])
    found = np.concatenate([[-len(blocks)], np.flatnonzero(shares > 0.5), [2 * len(blocks)]])
    every = np.arange(len(blocks))
    following = np.searchsorted(found, every)
    distance = np.minimum(found[following] - every, every - found[following - 1])
    for index in np.lexsort((distance, -favoured, -lengths)).tolist():
        if 0 < lengths[index] < _LONG_WORDS:
            shares[index] = _claim_whole(gold, blocks[index])
    # A block without words, such as a row of stars, follows its neighbours.
    worded = np.flatnonzero(lengths)
    if len(worded):
        shares[lengths == 0] = np.interp(every[lengths == 0], worded, shares[worded]) > 0.9
    return shares


def _claim_parts(gold: _Gold, words: Sequence[str]) -> float:
    claims, start = [], 0
    while start <= len(words) - _GRAM:
        runs = (
            (gold.run(at, words, start), -at) for at in gold.places(words[start : start + _GRAM])
        )
        length, at = max(runs, default=(0, 0))
        if length >= _GRAM:
            claims.append((-at, length))
            gold.mark(-at, length, free=False)
        start += length if length >= _GRAM else 1
    share = sum(length for _, length in claims) / len(words)
    for at, length in claims:
        if share >= _MIN_SHARE:
            gold.spend(at, length)
        else:
            gold.mark(at, length, free=True)
    return share if share >= _MIN_SHARE else 0.0


def _claim_whole(gold: _Gold, words: Sequence[str]) -> float:
    for at in gold.places(words):
        if gold.run(at, words, 0) == len(words):
            edges = gold.is_edge(at) + gold.is_edge(at + len(words))
            if edges + (len(words) >= _GRAM) >= 2:
                gold.spend(at, len(words))
                return 1.0
    return 0.0
