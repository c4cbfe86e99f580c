"""An index of a page's grams: every 20 letters in a row, about four words.

It takes eight bytes a letter, and all work on it is done a batch at a time, so that a very long
page needs little more memory than its text.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pithbench.score.text import BATCH

# A block with fewer letters than a gram is "short".
GRAM_LETTERS = 20

_HASH_WEIGHTS = np.cumprod(np.full(GRAM_LETTERS, 0x9E3779B97F4A7C15, dtype=np.uint64))
_IN_BATCH = np.uint64((1 << BATCH.bit_length()) - 1)

Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Matches:
    """The page's grams in a stretch of some text. A gram is known by its first entry."""

    positions: Indexes
    grams: Indexes


class GramIndex:
    """An entry for each gram of each block, with the entries of equal grams side by side."""

    def __init__(self, blocks: Sequence[str]) -> None:
        self._blocks = len(blocks)
        # An entry is the gram's hash, with the number of its block in place of the lowest bits.
        self._low = np.uint64((1 << len(blocks).bit_length()) - 1)
        bounds = np.cumsum([0, *map(len, blocks)])
        self.sizes = np.maximum(np.diff(bounds) - GRAM_LETTERS + 1, 0)
        self._entries = np.empty(self.sizes.sum(), np.uint64)
        filled = 0
        for start, hashes in _hashes("".join(blocks)):
            lengths = np.diff(np.clip(bounds, start, start + len(hashes) + GRAM_LETTERS - 1))
            owners = np.repeat(np.arange(len(blocks), dtype=np.uint64), lengths)
            inside = owners[: len(hashes)] == owners[GRAM_LETTERS - 1 :]
            entries = (hashes & ~self._low | owners[: len(hashes)])[inside]
            self._entries[filled : filled + len(entries)] = entries
            filled += len(entries)
        self._entries.sort()

    def __len__(self) -> int:
        return len(self._entries)

    def find(self, letters: str) -> Iterator[Matches]:
        """In the order of the text."""
        for start, hashes in _hashes(letters) if len(self) else ():
            hashes &= ~self._low
            # Keys that are all but sorted are found several times faster. `argsort` is slower.
            numbered = hashes & ~_IN_BATCH | np.arange(len(hashes), dtype=np.uint64)
            order = (np.sort(numbered) & _IN_BATCH).view(np.intp)
            slots = np.empty(len(hashes), np.intp)
            slots[order] = np.searchsorted(self._entries[:-1], hashes[order])
            found = np.flatnonzero(self._entries[slots] & ~self._low == hashes)
            yield Matches(found + start, slots[found])

    def blocks(self, entries: Indexes | slice) -> Indexes:
        return (self._entries[entries] & self._low).view(np.intp)

    def is_sole(self, grams: Indexes) -> Flags:
        """Whether the page has each of these grams only once."""
        following = self._entries[np.minimum(grams + 1, len(self) - 1)]
        sole: Flags = (self._entries[grams] ^ following > self._low) | (grams == len(self) - 1)
        return sole

    def batches(self) -> Iterator[slice]:
        """Runs of entries. The entries of one gram are never split between two runs."""
        start = 0
        while start < len(self):
            last = self._entries[min(start + BATCH, len(self)) - 1] | self._low
            stop = int(self._entries.searchsorted(last, side="right"))
            yield slice(start, stop)
            start = stop

    def grams(self, batch: slice) -> Indexes:
        """The gram of each entry."""
        entries = self._entries[batch]
        firsts = np.arange(batch.start, batch.stop)
        firsts[1:][entries[1:] ^ entries[:-1] <= self._low] = 0
        return np.maximum.accumulate(firsts)

    def spread(self, flags: Flags) -> Flags:
        """Copy the flag of each gram to all of its entries, in place."""
        for batch in self.batches():
            flags[batch] = flags[self.grams(batch)]
        return flags

    def per_block(self, flags: Flags) -> Indexes:
        counts = np.zeros(self._blocks, np.intp)
        for batch in self.batches():
            counts += np.bincount(self.blocks(batch)[flags[batch]], minlength=self._blocks)
        return counts


def _hashes(letters: str) -> Iterator[tuple[int, NDArray[np.uint64]]]:
    """For each batch, where it starts, and a 64-bit hash of the gram at each position."""
    for start in range(0, len(letters) - GRAM_LETTERS + 1, BATCH):
        piece = letters[start : start + BATCH + GRAM_LETTERS - 1]
        codes = np.frombuffer(piece.encode("utf-32-le"), "<u4").astype(np.uint64)
        yield start, np.convolve(codes, _HASH_WEIGHTS, "valid").astype(np.uint64, copy=False)
