"""Find a page's blocks in a text, be it the gold or an output.

Only letters and digits are compared. Extractors disagree about the spaces between blocks, table
cells and inline elements, and a leak must not hide behind a missing one.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pithbench.score.align.grams import GRAM_LETTERS, Flags, GramIndex, Indexes, Matches
from pithbench.score.text import BATCH
from pithbench.score.words import Words


@dataclass(frozen=True)
class Located:
    """What a text holds of the page. Positions count letters."""

    present: Flags  # By entry of the page's index.
    matches: Iterable[Matches]
    short_positions: dict[int, int]  # By block.
    strays: set[str]  # Letters of short blocks that turned up far from any such block.
    anchors: list[int]  # In order, the blocks that have a gram of their own in the text.

    def distance(self, block: int) -> int:
        """How many blocks away the nearest anchor is."""
        after = bisect_right(self.anchors, block)
        nearest = self.anchors[max(after - 1, 0) : after + 1]
        return min((abs(block - anchor) for anchor in nearest), default=0)


@dataclass(frozen=True)
class _MatchedAgain:
    """Finds a long text's matches again at each use, since keeping them takes too much memory."""

    index: GramIndex
    letters: str

    def __iter__(self) -> Iterator[Matches]:
        return self.index.find(self.letters)


class ShortBlocks:
    """Those of a page's blocks that are too short to have a gram. The others have no `letters`."""

    def __init__(self, letters: Sequence[str]) -> None:
        self.letters = [block if len(block) < GRAM_LETTERS else "" for block in letters]
        self.short: dict[str, list[int]] = {}
        for index, block in enumerate(self.letters):
            if block:
                self.short.setdefault(block, []).append(index)
        # By their first two letters, the lengths that they have, longest first.
        self.lengths: dict[str, dict[int, None]] = {}
        for block in sorted(self.short, key=len, reverse=True):
            self.lengths.setdefault(block[:2], {})[len(block)] = None


class Locator(ShortBlocks):
    """An index of one page's blocks, each given as its letters."""

    def __init__(self, letters: Sequence[str]) -> None:
        super().__init__(letters)
        self.index = GramIndex(letters)

    def locate(self, words: Words) -> Located:
        """Match long blocks by their grams, then explain what is left over by short blocks."""
        matches: Iterable[Matches] = _MatchedAgain(self.index, words.letters)
        if len(words.letters) <= BATCH:
            matches = list(matches)
        present = np.zeros(len(self.index), dtype=bool)
        gaps: list[tuple[int, int]] = []
        covered = 0
        anchor_positions, anchor_blocks = [np.empty(0, np.intp)], [np.array([-1])]
        for found in matches:
            present[found.grams] = True
            gaps += _gaps(covered, found.positions)
            covered = int(found.positions.max(initial=covered - GRAM_LETTERS)) + GRAM_LETTERS
            positions, blocks = self._anchors(found)
            anchor_positions.append(positions)
            anchor_blocks.append(blocks)
        gaps.append((covered, len(words.letters)))

        anchors = np.concatenate([*anchor_blocks, [len(self.letters)]]).tolist()
        following = np.searchsorted(np.concatenate(anchor_positions), [gap[0] for gap in gaps])
        filler = GapFiller(self, words.letters, words.ends.data)
        for (start, end), at in zip(gaps, following.tolist(), strict=True):
            filler.fill(start, end, anchors[at], anchors[at + 1])
        certain = sorted(set(anchors[1:-1]))
        return Located(
            self.index.spread(present), matches, filler.positions, filler.strays, certain
        )

    def _anchors(self, found: Matches) -> tuple[Indexes, Indexes]:
        """A gram that the page has only once tells where in the page the text has got to.

        Where several in a row are from one block, only the first and the last are kept.
        """
        sole = self.index.is_sole(found.grams)
        blocks = self.index.blocks(found.grams[sole])
        telling = np.ones(len(blocks), dtype=bool)
        telling[1:-1] = (blocks[1:-1] != blocks[:-2]) | (blocks[1:-1] != blocks[2:])
        return found.positions[sole][telling], blocks[telling]


class GapFiller:
    """Assigns the stretches of a text that no long block explains to short blocks, once each."""

    def __init__(self, page: ShortBlocks, letters: str, word_ends: Sequence[int]) -> None:
        self.positions: dict[int, int] = {}
        self.strays: set[str] = set()
        self._page = page
        self._letters = letters
        self._word_ends = word_ends
        self._unused: dict[str, list[int]] = {}

    def fill(self, start: int, end: int, before: int, after: int, last: int | None = None) -> None:
        """Explain the letters from `start` to `end` by blocks between `before` and `after`.

        Of equal blocks, the nearest to `last` is taken first.
        """
        if before > after:  # The text is not in the page's order here.
            before, after = -1, len(self._page.letters)
        if last is None:
            last = before if before >= 0 else after
        while start < end and self._page.short:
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
        awaited = page.letters[expected] if 0 <= expected < len(page.letters) else ""
        if awaited and window.startswith(awaited):
            yield awaited
        for length in (*page.lengths.get(window[:2], ()), 1):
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


def _gaps(covered: int, gram_positions: Indexes) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch, from `covered` to the last gram, that no gram covers."""
    starts = np.concatenate([[covered], gram_positions + GRAM_LETTERS])[:-1]
    uncovered = starts < gram_positions
    return zip(starts[uncovered].tolist(), gram_positions[uncovered].tolist(), strict=True)
