"""Where the gold's units stand in its text, and which of them an output has the words of.

A run stores a unit's words and not its place. The same words may stand elsewhere too, so a unit
is first placed in the gold, and then followed into the output by aligning the two texts.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from pithbench.score.align.assign import NOWHERE, Run, letter_sources
from pithbench.score.align.grams import GRAM_LETTERS, Indexes
from pithbench.score.blocks import KEPT_SHARE
from pithbench.score.text import letters_of
from pithbench.score.words import Words, letters_by_line, widen

_INLINE = ("link", "formula")
_PIECES = 4
# Placing takes time in the number of units times the length of the gold.
_MOST_PLACED_AHEAD = 10**8


class UnitPlaces:
    """`units` are the kind and text of each, those of a kind in the order of the gold's text.

    `marked` gives, by kind, the letters at which the gold's markup starts such a unit, if it has
    markup. All places count the letters of a text's `Words`.
    """

    def __init__(
        self,
        units: Sequence[tuple[str, str]],
        gold: str,
        marked: Mapping[str, Collection[int]] | None = None,
    ) -> None:
        self._units, self._text, self._marked = units, gold, marked or {}
        self._by_kind: dict[str, dict[int, list[Run]]] = {}

    def in_gold(self, index: int) -> list[Run]:
        """A unit's stretches of the gold. It has none if it has no words, or the gold lacks it."""
        kind = self._units[index][0]
        if kind not in self._by_kind:
            self._by_kind[kind] = self._place_kind(kind)
        return self._by_kind[kind].get(index, [])

    def place_ahead(self) -> None:
        """Do now, for a cache, the work that depends on no output."""
        if len(self._units) * len(self._text) <= _MOST_PLACED_AHEAD:
            for index in range(len(self._units)):
                self.in_gold(index)
            vars(self).pop("_edges", None)

    def in_output(self, indexes: Iterable[int], output: Words) -> dict[int, list[Run]]:
        """The places of those units of which the output has at least half, where they belong."""
        aligned, found = _Aligned(lambda: self._lines, output), {}
        for index in indexes:
            letters = self._letters(index)
            # Aligning is slow, and most units are settled without it.
            if not any(piece in output.letters for piece in _pieces(letters)):
                continue
            is_long = len(letters) >= GRAM_LETTERS
            if is_long and output.letters.count(letters) == 1 == self._gold.letters.count(letters):
                start = output.letters.index(letters)
                found[index] = [(start, start + len(letters))]
            elif runs := aligned.follow(own := self.in_gold(index)) or aligned.loose(letters, own):
                found[index] = runs
        return found

    @cached_property
    def _gold(self) -> Words:
        return Words(self._text)

    @cached_property
    def _lines(self) -> list[str]:
        return letters_by_line(self._text)

    def _letters(self, index: int) -> str:
        return widen(letters_of(self._units[index][1]))

    @cached_property
    def _edges(self) -> tuple[set[int], set[int]]:
        """Between words, and between lines."""
        return {0, *self._gold.ends.tolist()}, {0, *accumulate(map(len, self._lines))}

    def _place_kind(self, kind: str) -> dict[int, list[Run]]:
        """Units with just enough good copies take them. The rest go between those, in order."""
        of_kind = (at for at, (own, _) in enumerate(self._units) if own == kind)
        units = {at: letters for at in of_kind if (letters := self._letters(at))}
        needed = Counter(units.values())
        copies = {letters: self._copies(kind, letters) for letters in needed}
        sure = {key: own[0] for key, own in copies.items() if own and len(own[0]) == needed[key]}
        starts = {at: sure[units[at]].pop() for at in reversed(units) if units[at] in sure}
        following, after = {}, len(self._gold.letters)
        for at in reversed(units):
            following[at], after = after, starts.get(at, after)
        reached = 0
        for at, letters in units.items():
            if at not in starts and (start := _take(copies[letters], reached, following[at])) >= 0:
                starts[at] = start
            reached = starts[at] + len(letters) if at in starts else reached
        places = {at: [(start, start + len(units[at]))] for at, start in starts.items()}
        return places | self._in_parts({at: units[at] for at in units if at not in starts})

    def _copies(self, kind: str, letters: str) -> list[list[int]]:
        """Where the gold has these letters, in lists from the best fit to the worst."""
        (words, lines), by_fit = self._edges, defaultdict(list)
        for start in _find_all(self._gold.letters, letters, 0, len(self._gold.letters)):
            ends = {start, start + len(letters)}
            if ends & words or len(letters) >= GRAM_LETTERS:
                fit = len(ends & words) + len(ends & lines) * (kind not in _INLINE)
                by_fit[fit + 2 * (start in self._marked.get(kind, ()))].append(start)
        return [by_fit[fit] for fit in sorted(by_fit, reverse=True)]

    def _in_parts(self, units: dict[int, str]) -> dict[int, list[Run]]:
        """Place units that the gold has only in parts, such as a list item around a code block."""
        long = {at: letters for at, letters in units.items() if len(letters) >= GRAM_LETTERS}
        aligned = _Aligned(lambda: list(long.values()), self._gold)
        bounds = pairwise([0, *accumulate(map(len, long.values()))])
        return {at: aligned.follow([own], 0) for at, own in zip(long, bounds, strict=True)}


class _Aligned:
    """A text aligned to some lines, once that is needed."""

    def __init__(self, lines: Callable[[], Sequence[str]], text: Words) -> None:
        self._lines, self._text = lines, text

    @cached_property
    def _sources(self) -> Indexes:
        return letter_sources(self._lines(), self._text)[0]

    @cached_property
    def _targets(self) -> Indexes:
        """For each letter of the lines, where the text has it."""
        targets = np.full(sum(map(len, self._lines())), NOWHERE, np.intp)
        placed = np.flatnonzero(self._sources != NOWHERE)
        targets[self._sources[placed]] = placed
        return targets

    @cached_property
    def _found(self) -> Indexes:
        return np.flatnonzero(self._targets != NOWHERE)

    def follow(self, runs: list[Run], share: float = KEPT_SHARE) -> list[Run]:
        """Where the text has these stretches of the lines, if it has that share of them."""
        if not runs:
            return []
        targets = np.concatenate([self._targets[start:stop] for start, stop in runs])
        found = np.sort(targets[targets != NOWHERE])
        if len(found) < max(share * len(targets), 1):
            return []
        parts = np.split(found, np.flatnonzero(np.diff(found) > 1) + 1)
        return [(int(part[0]), int(part[-1]) + 1) for part in parts]

    def loose(self, letters: str, runs: list[Run]) -> list[Run]:
        """A copy that no line accounts for. A short one must stand where the `runs` belong."""
        low, high = 0, len(self._text.letters)
        if runs and len(letters) < GRAM_LETTERS:
            before, after = np.searchsorted(self._found, [runs[0][0], runs[-1][1]])
            low = int(self._targets[self._found[before - 1]]) + 1 if before else low
            high = int(self._targets[self._found[after]]) if after < len(self._found) else high
        for start in _find_all(self._text.letters, letters, low, high):
            stop = start + len(letters)
            is_whole = len(letters) >= GRAM_LETTERS or {start, stop} <= self._word_edges
            if is_whole and (self._sources[start:stop] == NOWHERE).all():
                self._sources[start:stop] = 0  # No other unit may take it.
                return [(start, stop)]
        return []

    @cached_property
    def _word_edges(self) -> set[int]:
        return {0, *self._text.ends.tolist()}


def _pieces(letters: str) -> list[str]:
    """Spread over a unit, so that a text with half of it in long stretches has one of them."""
    last = max(len(letters) - GRAM_LETTERS, 0)
    starts = {last * step // _PIECES for step in range(_PIECES + 1)} if letters else ()
    return [letters[start : start + GRAM_LETTERS] for start in starts]


def _find_all(text: str, wanted: str, start: int, stop: int) -> Iterator[int]:
    while (start := text.find(wanted, start, stop)) >= 0:
        yield start
        start += 1


def _take(copies: list[list[int]], low: int, high: int) -> int:
    """Use up the best copy from `low` to `high`, or else the best that is nearest to them."""
    for starts in copies:
        if (at := bisect_left(starts, low)) < len(starts) and starts[at] < high:
            return starts.pop(at)
    for starts in filter(None, copies):
        return starts.pop(min(bisect_left(starts, low), len(starts) - 1))
    return NOWHERE
