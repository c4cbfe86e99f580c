"""Give each stretch of a text to the one block of the page that it came from."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz.distance import Prefix

from pithbench.score.align.grams import GRAM_LETTERS, Indexes, Matches
from pithbench.score.align.locate import GapFiller, Locator, ShortBlocks
from pithbench.score.words import Words, letters_and_count, letters_by_line

# A text that has less of a block than this shares a phrase with it by chance.
MIN_SHARE = 0.3
NOWHERE = -1
# Bounds the work on a text that repeats itself.
_MAX_PLACES = 50
_CHUNK = regex.compile(r"\S{1,64}\p{M}*")

Run = tuple[int, int]


class Span(NamedTuple):
    """`text[start:stop]` came from this block."""

    start: int
    stop: int
    block: int


@dataclass(frozen=True)
class Alignment:
    """`spans` are in the text's order and do not overlap. A block without words has no share."""

    spans: list[Span]
    shares: list[float]  # For each block, the share of its letters that the text has.


def align(
    blocks: Sequence[str], text: str, favoured: Sequence[float] = (), *, whole: bool = False
) -> Alignment:
    """Where blocks read the same, the text goes to the most `favoured`, then to the nearest.

    With `whole`, a block counts only if the text has all of it in one stretch.
    """
    letters = [letters_and_count(block)[0] for block in blocks]
    spans, found = _align_letters(letters, Words(text), favoured, whole), [0] * len(letters)
    for start, stop, block in spans:
        found[block] += stop - start
    shares = [count / max(len(block), 1) for count, block in zip(found, letters, strict=True)]
    return Alignment(list(map(Chunks(text).in_characters, spans)), shares)


def letter_sources(
    letters: Sequence[str], words: Words, favoured: Sequence[float] = ()
) -> tuple[Indexes, list[float]]:
    """For each letter of a text, where it stands in the blocks' `letters` run together, or NOWHERE.

    The blocks' shares come with it. Where blocks read the same, the order of the text decides
    first, and only then which is `favoured`.
    """
    spans = _align_letters(letters, words, favoured, False)
    starts, reached = [0, *accumulate(map(len, letters))], [0] * len(letters)
    sources, shares = np.full(len(words.letters), NOWHERE, np.intp), [0.0] * len(letters)
    for start, stop, block in _in_order(spans, letters, list(favoured) or [0] * len(letters)):
        own, part = letters[block], words.letters[start:stop]
        offset = at if (at := own.find(part, reached[block])) >= 0 else own.index(part)
        reached[block] = offset + len(part)
        sources[start:stop] = np.arange(offset, reached[block]) + starts[block]
        shares[block] += len(part) / len(own)
    return sources, shares


def _in_order(spans: list[Span], letters: Sequence[str], ranks: Sequence[float]) -> list[Span]:
    """Move each copy of a repeated block to a twin between the copy's neighbours, if there is one.

    A heading is thus told from its entry in a table of contents.
    """
    twins = defaultdict(list)
    for block, own in enumerate(letters):
        twins[own].append(block)
    copies = {
        at: letters[block]
        for at, (start, stop, block) in enumerate(spans)
        if stop - start == len(letters[block]) and len(twins[letters[block]]) > 1
    }
    fixed = [(at, span.block) for at, span in enumerate(spans) if at not in copies]
    taken, moved = {block for _, block in fixed}, dict[int, int]()
    for (first, low), (last, high) in pairwise([(-1, -1), *fixed, (len(spans), len(letters))]):
        between = sorted(range(first + 1, last), key=copies.__getitem__)
        for own, group in groupby(between, copies.__getitem__):
            near = twins[own][bisect_right(twins[own], low) : bisect_left(twins[own], high)]
            wanting = list(group)
            had = {spans[at].block for at in wanting}
            free = [block for block in near[: len(wanting) + _MAX_PLACES] if block not in taken]
            chosen = sorted(free, key=lambda b: (-ranks[b], b not in had))[: len(wanting)]
            if len(chosen) == len(wanting):
                moved |= zip(wanting, sorted(chosen), strict=True)
                taken.update(chosen)
    staying = {at for at in copies if at not in moved and spans[at].block not in taken}
    taken.update(spans[at].block for at in staying)
    spare = {own: (b for b in blocks if b not in taken) for own, blocks in twins.items()}
    moved |= {at: next(spare[copies[at]]) for at in copies if at not in moved and at not in staying}
    return [span._replace(block=moved.get(at, span.block)) for at, span in enumerate(spans)]


def _align_letters(
    letters: Sequence[str], words: Words, favoured: Sequence[float], whole: bool
) -> list[Span]:
    """Here, spans count letters and not characters."""
    ranks = list(favoured) or [0] * len(letters)
    spans = sorted(_long_spans(letters, ranks, words, whole))
    line_ends = set(accumulate(map(len, letters_by_line(words.text))))
    # A short block is looked for between its neighbours, the favoured first, and then anywhere.
    levels = sorted(set(ranks), reverse=True)
    for level, anywhere in [*((level, False) for level in levels), (-np.inf, True)]:
        used = {span.block for span in spans}
        offered = [
            block if len(block) < GRAM_LETTERS and ranks[at] >= level and at not in used else ""
            for at, block in enumerate(letters)
        ]
        spans = sorted([*spans, *_short_spans(offered, words, spans, line_ends, anywhere)])
    return spans


def _long_spans(
    letters: Sequence[str], ranks: Sequence[float], words: Words, whole: bool
) -> Iterator[Span]:
    """The block with more in the text goes first: a paragraph wins over a quote pulled from it."""
    page = Locator([block if len(block) >= GRAM_LETTERS else "" for block in letters])
    located = page.locate(words)
    found = page.index.per_block(located.present).tolist()
    equals = defaultdict(list)
    for block in sorted(
        np.flatnonzero(found).tolist(),
        key=lambda at: (-ranks[at], -found[at], len(letters[at]), located.distance(at)),
    ):
        equals[letters[block]].append(block)
    free = _FreeText(words, len(page.index), located.matches)
    grams = np.zeros(sum(map(len, equals)), np.intp)
    for own in page.index.find("".join(equals)):
        grams[own.positions] = own.grams
    end = 0
    for wanted, blocks in equals.items():
        start, end = end, end + len(wanted)
        taken = free.take(wanted, grams[start : end - GRAM_LETTERS + 1], whole)
        copies = list(islice(taken, len(blocks)))
        for block, runs in zip(sorted(blocks[: len(copies)]), copies, strict=True):
            yield from (Span(*run, block) for run in runs)


def _short_spans(
    offered: Sequence[str], words: Words, spans: list[Span], line_ends: set[int], anywhere: bool
) -> Iterator[Span]:
    """A short block may be in a text by chance, so short blocks count only if they fill a line,
    or all that longer ones leave of it."""
    filler, end = (
        GapFiller(ShortBlocks(offered), words.letters, words.ends.data),
        len(words.letters),
    )
    edges = set(line_ends)
    for before, after in pairwise([Span(0, 0, -1), *spans, Span(end, end, len(offered))]):
        between = (-1, len(offered)) if anywhere else (before.block, after.block)
        last = after.block if spans and before.block < 0 else before.block
        filler.fill(before.stop, after.start, *between, last)
        edges |= {before.stop, after.start}
    row: list[Span] = []
    for block, start in filler.positions.items():
        if row and (row[-1].stop != start or start in edges):
            row = []
        row.append(Span(start, start + len(offered[block]), block))
        if row[0].start in edges and row[-1].stop in edges:
            yield from row


class _FreeText:
    """The letters of a text that no block has taken yet."""

    def __init__(self, words: Words, grams: int, matches: Iterable[Matches]) -> None:
        self._letters = words.letters
        self._word_edges = {0, *words.ends.tolist()}
        self._taken = bytearray(len(words.letters))
        # Each gram of the text with its position, sorted, and for each gram how many there are.
        pairs = [found.grams << 32 | found.positions for found in matches]
        self._pairs = np.sort(np.concatenate([np.empty(0, np.intp), *pairs]))
        self._counts = np.bincount(self._pairs >> 32, minlength=grams)
        self._ends = self._counts.cumsum()

    def take(self, block: str, grams: Indexes, whole: bool) -> Iterator[list[Run]]:
        """Take one copy of the block after another: the whole ones, then one in parts."""
        counts = self._counts[grams]
        rarest = int(counts.argmin())
        for start in (position - rarest for position in self._places(grams[rarest])):
            stop = start + len(block)
            if {start, stop} <= self._word_edges and self._length(start, block) == len(block):
                yield self._mark([(start, stop)])
        runs, done = [], 0
        usable = np.flatnonzero((counts > 0) & (counts <= _MAX_PLACES))
        for offset in [] if whole else usable.tolist():
            if offset >= done:
                starts = self._places(grams[offset])
                length, start = max((self._length(at, block[offset:]), -at) for at in starts)
                if length >= GRAM_LETTERS:
                    runs += self._mark([(-start, length - start)])
                    done = offset + length
        if sum(stop - start for start, stop in runs) >= MIN_SHARE * len(block):
            yield runs
        else:
            self._mark(runs, taken=False)

    def _places(self, gram: int) -> list[int]:
        pairs = self._pairs[self._ends[gram] - self._counts[gram] : self._ends[gram]]
        return [pair & 0xFFFFFFFF for pair in pairs.tolist()]

    def _length(self, start: int, wanted: str) -> int:
        """How many of the wanted letters stand free from `start` on."""
        taken = self._taken.find(1, start, start + len(wanted))
        stop = start + len(wanted) if taken < 0 else taken
        return Prefix.similarity(wanted, self._letters[start:stop])

    def _mark(self, runs: list[Run], taken: bool = True) -> list[Run]:
        for start, stop in runs:
            self._taken[start:stop] = bytes([taken]) * (stop - start)
        return runs


class Chunks:
    """A text cut at its spaces, to turn positions in its letters into positions in the text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._bounds = [chunk.span() for chunk in _CHUNK.finditer(text)]
        self._offsets = [0, *accumulate(self._count(*bounds) for bounds in self._bounds)]

    def in_characters(self, span: Span) -> Span:
        """Punctuation that touches a word goes with it."""
        first = bisect_right(self._offsets, span.start) - 1
        last = bisect_left(self._offsets, span.stop) - 1
        return Span(self._cut(first, span.start), self._cut(last, span.stop), span.block)

    def _cut(self, chunk: int, position: int) -> int:
        (start, stop), wanted = self._bounds[chunk], position - self._offsets[chunk]
        if not wanted or position == self._offsets[chunk + 1]:
            return stop if wanted else start
        ends = range(start, stop)
        return ends[bisect_right(ends, wanted, key=lambda end: self._count(start, end)) - 1]

    def _count(self, start: int, stop: int) -> int:
        return len(letters_and_count(self._text[start:stop])[0])
