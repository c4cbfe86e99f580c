"""Which blocks a gold text or a draft is made of.

Scoring labels a block by most of its words. That would not do here, as saving would then add or
drop words unseen. A block is chosen only if the text has all its words, and what is left over
of the text is kept beside the blocks.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from pithbench.labelling.outline import Block
from pithbench.score.places import REGIONS
from pithbench.score.text import letters_of, word_starts

# A block of this many letters is not in the text by chance. A shorter one must fill a line,
# alone or with others.
SURE_LETTERS = 30
_NEAREST = 8


@dataclass(frozen=True)
class Selection:
    """Blocks by index. An extra is a text that no block has, and the block that it follows."""

    blocks: list[int] = field(default_factory=list)
    extras: list[tuple[int, str]] = field(default_factory=list)


@dataclass(frozen=True)
class _Claim:
    """A block stands for these words of the text."""

    start: int
    stop: int
    block: int


class _Words:
    def __init__(self, text: str) -> None:
        words, self.starts = word_starts(text)
        # Invisible joiners split words here. That does no harm, as only letters are compared.
        self.letters = list(map(letters_of, words))
        self.joined = "".join(self.letters)
        self.offsets = [0, *accumulate(map(len, self.letters))]
        self.at_offset = {offset: index for index, offset in enumerate(self.offsets)}
        self.ends_line = [*("\n" in text[a:b] for a, b in pairwise(self.starts)), True]
        self._text = text

    def before(self, index: int) -> int:
        """Where the text parts before a word. An opening quote or a bullet goes with the word."""
        previous, start = self.starts[index - 1] if index else 0, self.starts[index]
        breaks = (self._text.rfind(sign, previous, start) for sign in "\n ")
        return next((at + 1 for at in breaks if at >= 0), start if index else 0)

    def after(self, index: int) -> int:
        """Where the text parts after a word. The signs that end its line go with it."""
        limit = self.before(index + 1) if index + 1 < len(self.starts) else len(self._text)
        line_end = self._text.find("\n", self.starts[index], limit)
        return limit if line_end < 0 else line_end


def select(blocks: Sequence[Block], text: str) -> Selection:
    words = _Words(text)
    spellings = [_spellings(block) for block in blocks]
    claims = _sure_claims(blocks, spellings, words)
    claims = sorted([*claims, *_Gaps(blocks, spellings, words, claims)], key=lambda c: c.start)
    chosen = {claim.block for claim in claims}
    chosen |= set(_wordless(blocks, spellings, chosen, text))

    signs = "".join("".join(blocks[index].text.split()) for index in chosen)
    extras = [
        (after, line.strip())
        for after, line in _left_over(text, words, claims)
        if letters_of(line) or "".join(line.split()) not in signs
    ]
    return Selection(sorted(chosen), sorted(extras, key=lambda extra: extra[0]))


def _left_over(text: str, words: _Words, claims: list[_Claim]) -> Iterator[tuple[int, str]]:
    """Each line, or part of one, that no claim covers, and the block before it."""
    after, done = claims[0].block - 1 if claims else -1, 0
    for claim in claims:
        yield from ((after, line) for line in text[done : words.before(claim.start)].split("\n"))
        after, done = claim.block, words.after(claim.stop - 1)
    yield from ((after, line) for line in text[done:].split("\n"))


def _spellings(block: Block) -> list[str]:
    """As it is saved, and as the page and a draft have it: with line numbers, without TeX."""
    texts = dict.fromkeys([block.text, " ".join(source.text for source in block.sources)])
    return list(dict.fromkeys(filter(None, map(letters_of, texts))))


def _is_apart(block: Block) -> bool:
    return any(source.place in REGIONS for source in block.sources)


def _sure_claims(
    blocks: Sequence[Block], spellings: Sequence[list[str]], words: _Words
) -> list[_Claim]:
    """The longest go first, so that a paragraph wins over a quote that is pulled from it."""
    candidates = sorted(
        (-len(letters), _is_apart(blocks[index]), index, letters)
        for index, each in enumerate(spellings)
        for letters in each
        if len(letters) >= SURE_LETTERS
    )
    taken = bytearray(len(words.letters))
    claims: dict[int, _Claim] = {}
    searched: dict[str, int] = {}
    for _, _, index, letters in candidates:
        while (
            index not in claims and (at := words.joined.find(letters, searched.get(letters))) >= 0
        ):
            searched[letters] = at + 1
            start, stop = words.at_offset.get(at), words.at_offset.get(at + len(letters))
            if start is not None and stop is not None and taken.find(1, start, stop) < 0:
                taken[start:stop] = b"\1" * (stop - start)
                claims[index] = _Claim(start, stop, index)
    return sorted(claims.values(), key=lambda claim: claim.start)


class _Gaps:
    """Fills the words between sure claims with short blocks, preferring those that lie between."""

    def __init__(
        self,
        blocks: Sequence[Block],
        spellings: Sequence[list[str]],
        words: _Words,
        sure: list[_Claim],
    ) -> None:
        self._words, self._sure = words, sure
        self._apart = list(map(_is_apart, blocks))
        self._used = {claim.block for claim in sure}
        self._worded = [index for index, each in enumerate(spellings) if each]
        self._short = defaultdict(list)
        for index, each in enumerate(spellings):
            for letters in each:
                if len(letters) < SURE_LETTERS:
                    self._short[letters].append(index)

    def __iter__(self) -> Iterator[_Claim]:
        end = len(self._words.letters)
        edges = [_Claim(0, 0, -1), *self._sure, _Claim(end, end, len(self._apart))]
        for before, after in pairwise(edges):
            at = before.stop
            while at < after.start:
                line = self._line(at, before, after, True) or self._line(at, before, after, False)
                yield from line
                before = line[-1] if line else before
                at = before.stop if line else self._words.ends_line.index(True, at) + 1

    def _line(self, at: int, before: _Claim, after: _Claim, in_turn: bool) -> list[_Claim]:
        """Blocks that reach the end of a line or of the gap, or none.

        With `in_turn`, the page's next block wins over a longer one: the cells 1 and 0 are not 10.
        """
        line: list[_Claim] = []
        while claim := self._next(at, (line[-1] if line else before).block, after, in_turn):
            line.append(claim)
            self._used.add(claim.block)
            at = claim.stop
            if at == after.start or self._words.ends_line[at - 1]:
                return line
        self._used.difference_update(claim.block for claim in line)
        return []

    def _next(self, start: int, previous: int, after: _Claim, in_turn: bool) -> _Claim | None:
        words = self._words
        turn = bisect(self._worded, previous)
        favoured = self._worded[turn : turn + 1] if in_turn and previous >= 0 else []

        def doubt(claim: _Claim) -> tuple[int, ...]:
            between = previous < claim.block < after.block
            fills = words.ends_line[claim.stop - 1] or claim.stop == after.start
            opens_text = previous < 0 and after.block < len(self._apart)
            distance = abs(claim.block - (after.block if opens_text else previous))
            lines = sum(words.ends_line[start : claim.stop - 1])
            length, apart = lines or -claim.stop, self._apart[claim.block]
            return not between, claim.block not in favoured, not fills, length, apart, distance

        claims = (
            _Claim(start, stop, block)
            for stop in range(start + 1, min(after.start, start + SURE_LETTERS) + 1)
            for block in self._nearest("".join(words.letters[start:stop]), previous, after.block)
            if block not in self._used
        )
        return min(claims, key=doubt, default=None)

    def _nearest(self, letters: str, *places: int) -> Iterator[int]:
        """A large table may have thousands of cells that read the same."""
        blocks = self._short.get(letters, [])
        for at in (bisect(blocks, place) for place in places):
            yield from blocks[max(at - _NEAREST, 0) : at + _NEAREST]


def _wordless(
    blocks: Sequence[Block], spellings: Sequence[list[str]], chosen: set[int], text: str
) -> Iterator[int]:
    """A block such as ✓ or } goes with its neighbours, if it is a cell or the text has it."""
    worded = [index for index, each in enumerate(spellings) if each]
    lines = {"".join(line.split()) for line in text.split("\n")}
    for before, after in pairwise([-1, *worded, len(blocks)]):
        beside = [blocks[index] for index in (before, after) if index in chosen]
        for index in range(before + 1, after) if beside else ():
            in_table = blocks[index].in_cell and any(block.in_cell for block in beside)
            if in_table or "".join(blocks[index].text.split()) in lines:
                yield index
