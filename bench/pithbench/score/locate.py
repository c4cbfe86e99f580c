"""Find a page's blocks in a text, be it the gold or an output.

Only letters and digits are compared. Extractors disagree about the spaces between blocks, table
cells and inline elements, and a leak must not hide behind a missing one.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# A gram is this many letters in a row: about four words. A block with fewer is "short".
GRAM_LETTERS = 20

# A kana, Han or Hangul character says about as much as three letters, so it is written thrice.
_DENSE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]")
_HASH_WEIGHTS = np.cumprod(np.full(GRAM_LETTERS, 0x9E3779B97F4A7C15, dtype=np.uint64))

Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class Located:
    """What a text holds of the page. Positions count letters."""

    word_ends: Indexes
    gram_positions: Indexes
    grams: Indexes  # The page's gram at each of those positions.
    short_positions: dict[int, int]  # By block.
    strays: set[str]  # Letters of short blocks that turned up far from any such block.
    anchors: list[int]  # In order, the blocks of which the text has a gram that no other has.

    def distance(self, block: int) -> int:
        """How many blocks away the nearest anchor is."""
        after = bisect_right(self.anchors, block)
        nearest = self.anchors[max(after - 1, 0) : after + 1]
        return min((abs(block - anchor) for anchor in nearest), default=0)


class Locator:
    """An index of one page's blocks, each given as its letters."""

    def __init__(self, blocks: Sequence[str]) -> None:
        self.letters = [_widen(letters) for letters in blocks]
        self.short: defaultdict[str, list[int]] = defaultdict(list)
        for index, letters in enumerate(self.letters):
            if len(letters) < GRAM_LETTERS:
                self.short[letters].append(index)

        hashes = _hashes("".join(self.letters))
        owners = np.repeat(np.arange(len(blocks)), [len(letters) for letters in self.letters])
        inside = owners[: len(hashes)] == owners[GRAM_LETTERS - 1 :]
        # One entry for each gram of each block: which block, and which distinct gram.
        self.gram_blocks = owners[: len(hashes)][inside]
        self._hashes, self.grams, copies = np.unique(
            hashes[inside], return_inverse=True, return_counts=True
        )
        self.distinct_grams = len(self._hashes)
        self._sole_block = np.full(self.distinct_grams, -1)
        self._sole_block[self.grams] = self.gram_blocks
        self._sole_block[copies > 1] = -1

    def locate(self, words: Sequence[str]) -> Located:
        """Match long blocks by their grams, then explain what is left over by short blocks."""
        letters = "".join(words)
        if not letters.isascii() and _DENSE.search(letters):
            words = _widen(" ".join(words)).split()
            letters = "".join(words)
        word_ends = np.fromiter(map(len, words), np.intp, len(words)).cumsum()
        positions, grams = self._match(_hashes(letters))

        # A gram that the page has only once tells where in the page the text has got to.
        blocks = self._sole_block[grams]
        anchor_positions = positions[blocks >= 0]
        anchors = np.concatenate([[-1], blocks[blocks >= 0], [len(self.letters)]])
        filler = _GapFiller(self, letters, word_ends.tolist())
        for start, end in _gaps(positions, len(letters)):
            following = np.searchsorted(anchor_positions, start)
            filler.fill(start, end, int(anchors[following]), int(anchors[following + 1]))
        certain = np.flatnonzero(np.bincount(anchors[1:-1])).tolist()
        return Located(word_ends, positions, grams, filler.positions, filler.strays, certain)

    def _match(self, hashes: NDArray[np.uint64]) -> tuple[Indexes, Indexes]:
        if not self.distinct_grams:
            return np.empty(0, np.intp), np.empty(0, np.intp)
        order = np.argsort(hashes)  # Sorted keys are found several times faster.
        slots = np.empty(len(hashes), np.intp)
        slots[order] = np.searchsorted(self._hashes[:-1], hashes[order])
        positions = np.flatnonzero(self._hashes[slots] == hashes)
        return positions, slots[positions]


class _GapFiller:
    """Assigns the stretches of a text that no long block explains to short blocks, once each."""

    def __init__(self, page: Locator, letters: str, word_ends: list[int]) -> None:
        self.positions: dict[int, int] = {}
        self.strays: set[str] = set()
        self._page = page
        self._letters = letters
        self._word_ends = word_ends
        self._unused: dict[str, list[int]] = {}

    def fill(self, start: int, end: int, before: int, after: int) -> None:
        """Explain the letters from `start` to `end` by blocks between `before` and `after`."""
        if before > after:  # The text is not in the page's order here.
            before, after = -1, len(self._page.letters)
        last = before if before >= 0 else after
        while start < end:
            for piece in self._pieces(start, end, last + 1):
                if not self._may_end(start + len(piece), end):
                    continue
                block = self._take(piece, last, before, after)
                if block is not None:
                    self.positions[block] = start
                    start, last = start + len(piece), block
                    break
                self.strays.add(piece)
            else:
                start = self._word_ends[bisect_right(self._word_ends, start)]

    def _pieces(self, start: int, end: int, expected: int) -> Iterator[str]:
        """The short blocks' letters that stand at `start`: the expected block's, then longest."""
        window = self._letters[start : min(end, start + GRAM_LETTERS - 1)]
        page = self._page
        if 0 <= expected < len(page.letters) and window.startswith(page.letters[expected]):
            yield page.letters[expected]
        for length in range(len(window), 0, -1):
            if window[:length] in page.short:
                yield window[:length]

    def _may_end(self, position: int, end: int) -> bool:
        """A block ends with a word, unless it was run together with the next block."""
        if (
            position == end
            or self._word_ends[bisect_right(self._word_ends, position - 1)] == position
        ):
            return True
        return any(self._pieces(position, end, -1))

    def _take(self, piece: str, last: int, before: int, after: int) -> int | None:
        """Use up the block with these letters that is nearest to the last one found."""
        if piece not in self._unused:
            self._unused[piece] = self._page.short[piece].copy()
        unused = self._unused[piece]
        split = bisect_right(unused, last)
        near = [
            i for i in (split, split - 1) if 0 <= i < len(unused) and before < unused[i] < after
        ]
        if not near:
            return None
        return unused.pop(min(near, key=lambda i: abs(unused[i] - last)))


def _widen(letters: str) -> str:
    return letters if letters.isascii() else _DENSE.sub(r"\g<0>\g<0>\g<0>", letters)


def _hashes(letters: str) -> NDArray[np.uint64]:
    """A 64-bit hash of the gram that starts at each position."""
    if len(letters) < GRAM_LETTERS:
        return np.empty(0, np.uint64)
    codes = np.frombuffer(letters.encode("utf-32-le"), "<u4").astype(np.uint64)
    return np.convolve(codes, _HASH_WEIGHTS, "valid").astype(np.uint64, copy=False)


def _gaps(gram_positions: Indexes, length: int) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch that no gram covers."""
    starts = np.concatenate([[0], gram_positions + GRAM_LETTERS])
    ends = np.concatenate([gram_positions, [length]])
    uncovered = starts < ends
    return zip(starts[uncovered].tolist(), ends[uncovered].tolist(), strict=True)
