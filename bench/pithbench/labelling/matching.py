"""Which blocks a gold text or a draft is made of.

A block is kept only if the text has all its words, or saving would add words unseen. What is
left of the text becomes extras, which are kept beside the blocks.
"""

import re
from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from rapidfuzz.distance import Indel

from pithbench.labelling.outline import Block
from pithbench.score.align.assign import Span, align
from pithbench.score.places import REGIONS
from pithbench.score.text import collapsed, letters_of, tokens

# An extra that is this much like a block in its place is a correction of that block.
MIN_LIKENESS = 0.6
# How many blocks at each end of a gap an extra is compared with.
_NEAREST = 10

_LINE = re.compile(r"\S(?:.*\S)?")
# Marks of a list or a table, which gold text from elsewhere may have around a block.
_LIST_MARK = re.compile(r"^(?:[-*•·]|\d+[.)])\s+")
_BULLET, _CELL_END = re.compile(r"\W*(?:\d+[.)])?\W*"), re.compile(r"\|[|\s]*")

Extra = tuple[int, str]


@dataclass(frozen=True)
class Kept:
    """What a person keeps of a page. Blocks are known by their index.

    An extra is a text that no block has, after the block that it follows. `layout` has the first
    block of each table that the person says only lays out the page.
    """

    blocks: list[int] = field(default_factory=list)
    extras: list[Extra] = field(default_factory=list)
    layout: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Match:
    """`passages` cover all of the text but its spaces. They number the extras after the blocks.

    `wordings` has each kept block that the text spells in its own way, and `corrections` are the
    extras that stand for the block that they follow.
    """

    kept: Kept = field(default_factory=Kept)
    passages: list[Span] = field(default_factory=list)
    wordings: dict[int, str] = field(default_factory=dict)
    corrections: list[Extra] = field(default_factory=list)


def match(blocks: Sequence[Block], text: str, earlier: Collection[int] = ()) -> Match:
    """Of blocks that read the same, those that were kept `earlier` are preferred."""
    found, spans = Match(), _spans(blocks, text, set(earlier))
    gaps = _Gaps(blocks, text, found, {span.block for span in spans})
    ends = Span(0, 0, -1), Span(len(text), len(text), len(blocks))
    for before, after in pairwise([ends[0], *spans, ends[1]]):
        gaps.fill(before, after)
    for start, stop, index in (*spans, *gaps.signs):
        start, stop = gaps.widened.get(index, (start, stop))
        found.passages.append(Span(start, stop, index))
        found.kept.blocks.append(index)
        if not any(_reads_as(text[start:stop], each) for each in _spellings(blocks[index])):
            found.wordings[index] = text[start:stop]
    found.passages.sort()
    found.kept.blocks.sort()
    return found


class _Gaps:
    """Explains the text between two matched blocks, line by line, and adds it to a `Match`."""

    def __init__(self, blocks: Sequence[Block], text: str, found: Match, used: set[int]) -> None:
        self.signs: list[Span] = []  # The spans of blocks without words, such as ✓ or }.
        self.widened: dict[int, tuple[int, int]] = {}  # Spans that took in a block's signs.
        self._blocks, self._text, self._found, self._used = blocks, text, found, used
        self._wordless = defaultdict(list)
        for index, block in enumerate(blocks):
            if not letters_of(block.text):
                self._wordless[_dense(block.text)].append(index)

    def fill(self, before: Span, after: Span) -> None:
        lines = deque(self._lines(before.stop, after.start))
        is_one_line = "\n" not in self._text[before.stop : after.start]
        is_shared = is_one_line and before.start < before.stop and after.start < after.stop
        while lines and self._attach(lines[0], before, is_shared):
            lines.popleft()
        while lines and self._attach(lines[-1], after, is_shared):
            lines.pop()
        last = before.block
        while lines:
            equal, count = self._wordless.get(_dense(lines[0][0]), []), 1
            if (place := bisect(equal, last)) < bisect(equal, after.block):
                self.signs.append(Span(*lines[0].span(), last := equal.pop(place)))
                self._used.add(last)
            elif _CELL_END.fullmatch(lines[0][0]) and last in self._used:
                self._found.passages.append(Span(*lines[0].span(), last))
            else:
                corrected, count = self._corrected(lines, last, after.block)
                if corrected is not None:
                    last = corrected
                place = after.block - 1 if last < 0 and after.start < after.stop else last
                self._add_extra(
                    lines[0].start(), lines[count - 1].end(), place, corrected is not None
                )
            for _ in range(count):
                lines.popleft()

    def _lines(self, start: int, stop: int) -> Iterator[re.Match[str]]:
        """A row of cells without words, such as `✓ | ✗`, is cut into its cells."""
        for line in _LINE.finditer(self._text, start, stop):
            is_row = not letters_of(line[0]) and _dense(line[0]) not in self._wordless
            is_row = is_row and not self._wordless.keys().isdisjoint(line[0].split())
            yield from re.compile(r"\S+").finditer(self._text, *line.span()) if is_row else [line]

    def _attach(self, line: re.Match[str], span: Span, is_shared: bool) -> bool:
        """Give a block a sign of its own, such as a closing brace, or the rest of its line.

        `is_shared` says that another block is on the line's other side.
        """
        if span.start == span.stop:
            return False
        start, stop = self.widened.get(span.block, span[:2])
        step, marks = (1, _BULLET) if line.start() < start else (-1, _CELL_END)
        own = re.split(r"\w", _dense(self._blocks[span.block].text)[::step], maxsplit=1)[0]
        had = re.split(r"\w", _dense(self._text[start:stop])[::step], maxsplit=1)[0]
        if _dense(line[0])[::step] not in own.removesuffix(had):
            between = self._text[min(line.end(), stop) : max(line.start(), start)]
            equal = self._wordless.get(_dense(line[0]), [])
            if "\n" in between or any(self._blocks[index].in_cell for index in equal[:1]):
                return False
            if marks.fullmatch(line[0]):
                self._found.passages.append(Span(*line.span(), span.block))
                return True
            if is_shared or _CELL_END.search(between):
                return False
        self.widened[span.block] = min(start, line.start()), max(stop, line.end())
        return True

    def _corrected(
        self, lines: Sequence[re.Match[str]], last: int, following: int
    ) -> tuple[int | None, int]:
        """The block that the first lines are a correction of, and how many lines those are."""
        between = range(last + 1, following)
        best: tuple[float, int | None, int] = (MIN_LIKENESS, None, 1)
        for index in sorted({*between[:_NEAREST], *between[-_NEAREST:]} - self._used):
            block = self._blocks[index]
            if block.in_cell and index == last + 1 and len(between) == len(lines):
                return index, 1  # One figure in place of another has nothing in common with it.
            size = len(_LINE.findall(block.text))
            for count in range(max(size - 2, 1), min(size + 2, len(lines)) + 1):
                wording = self._text[lines[0].start() : lines[count - 1].end()]
                likeness = Indel.normalized_similarity(block.text, wording, score_cutoff=best[0])
                rest = wording.partition("\n")[2]
                if likeness > max(best[0], Indel.normalized_similarity(block.text, rest)):
                    best = likeness, index, count
        return best[1:]

    def _add_extra(self, start: int, stop: int, after: int, corrects: bool) -> None:
        """The bullet of a correction is left to the list that its block is in."""
        found, text = self._found, self._text[start:stop]
        block = self._blocks[after] if corrects else None
        if block and not block.in_cell and not _LIST_MARK.match(block.text):
            text = _LIST_MARK.sub("", text)
        found.passages.append(Span(start, stop, len(self._blocks) + len(found.kept.extras)))
        found.kept.extras.append((after, text))
        if corrects:
            found.corrections.append((after, text))


def _spans(blocks: Sequence[Block], text: str, earlier: set[int]) -> list[Span]:
    owners, spellings, favoured = [], [], []
    for index, block in enumerate(blocks):
        in_body = all(source.place not in REGIONS for source in block.sources)
        for letters, each in {letters_of(each): each for each in _spellings(block)}.items():
            if letters:
                owners.append(index)
                spellings.append(each)
                favoured.append(2 if index in earlier else in_body)
    spans = {owners[s.block]: s for s in align(spellings, text, favoured, whole=True).spans}
    return sorted(span._replace(block=block) for block, span in spans.items())


def _spellings(block: Block) -> list[str]:
    """The block's text as it is saved, and as a draft has it: with line numbers, without TeX."""
    return [block.text, collapsed(" ".join(source.text for source in block.sources))]


def _reads_as(wording: str, spelling: str) -> bool:
    return _dense(wording) == _dense(spelling) and tokens(wording) == tokens(spelling)


def _dense(text: str) -> str:
    return "".join(text.split())
