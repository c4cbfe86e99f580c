"""Find the words that an output lost or leaked, and where in the page each stands."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate, groupby
from typing import Literal

import numpy as np

from pithbench.report.compute.causes.traits import Trait, Traits, read_stretches
from pithbench.runs.store.outputs import RawText
from pithbench.score.aggregates import page_f1
from pithbench.score.align.assign import NOWHERE, letter_sources
from pithbench.score.align.grams import Flags, Indexes
from pithbench.score.places import REGIONS
from pithbench.score.source import read_source
from pithbench.score.text import collapsed, tokens, word_starts
from pithbench.score.words import Words, letters_and_count

FaultKind = Literal["lost", "leaked", "changed"]
Bag = Counter[str]

FAILED = Trait("outcome", "pages on which the extractor failed")
ADDED = Trait("outcome", "text that is repeated, or not in the page")
RESPACED = Trait("outcome", "words that are split or run together")
MISSED = Trait("position", "nearly all of the article")
LOST_START = Trait("position", "the start of the article")
LOST_END = Trait("position", "the end of the article")
BEFORE = Trait("position", "text before the article")
AFTER = Trait("position", "text after the article")

EXAMPLE_CHARACTERS = 60
# An output with less of the gold than this has missed the article.
_MISSED_SHARE = 0.1
# Fewer letters than this match by chance. The reach bounds the work on a long page.
_SCRAP_LETTERS = 8
_SCRAP_REACH = 20_000


@dataclass(frozen=True)
class PageTexts:
    html: str
    gold: str
    outputs: Sequence[RawText | None]  # None for a failure.


@dataclass(frozen=True)
class WrongWords:
    """Wrong words that have the same traits. Mending them adds and removes these words."""

    fault: FaultKind
    traits: Traits
    added: Bag
    removed: Bag
    example: str

    @property
    def words(self) -> int:
        return max(self.added.total(), self.removed.total())


@dataclass(frozen=True)
class Faults:
    """One output's faults. Under each trait, `kept` and `dropped` count the words it got right."""

    gold: Bag
    output: Bag
    groups: list[WrongWords]
    kept: Counter[Trait] = field(default_factory=Counter)
    dropped: Counter[Trait] = field(default_factory=Counter)

    def gain(self, groups: Iterable[WrongWords]) -> float:
        """How much the page's word-f1 would rise if these groups, and no others, were mended."""
        mended = self.output.copy()
        for group in groups:
            mended.update(group.added)
            mended.subtract(group.removed)
        return self._f1(+mended) - self._f1(self.output)

    def _f1(self, output: Bag) -> float:
        return page_f1([(output & self.gold).total(), output.total(), self.gold.total()])[0]


def page_faults(texts: PageTexts) -> list[Faults]:
    """For each output. Raises UnreadablePage for a page past the parser's limits."""
    page = _Page(texts.html, texts.gold)
    return list(map(cache(page.faults), texts.outputs))


@dataclass(frozen=True)
class _Placed:
    """A text's words, each with the page's letter at its middle. `covered` is by that letter."""

    text: str
    words: list[str]
    letters: Indexes
    covered: Flags
    shares: list[float]

    def bag(self, chosen: Iterable[int]) -> Bag:
        return Counter(self.words[at] for at in chosen)

    def loose(self) -> Bag:
        return self.bag(np.flatnonzero(self.letters == NOWHERE).tolist())

    def example(self, chosen: list[int]) -> str:
        """The longest run of the chosen words, as the text has it."""
        runs = groupby(enumerate(chosen), lambda pair: pair[1] - pair[0])
        run = max(([at for _, at in run] for _, run in runs), key=len)[:EXAMPLE_CHARACTERS]
        start = self._starts[run[0]]
        stop = next((at for at in self._starts[run[-1] + 1 : run[-1] + 100] if at > start), None)
        example = collapsed(self.text[start:stop])
        return example[:EXAMPLE_CHARACTERS] + "…" * (len(example) > EXAMPLE_CHARACTERS)

    @cached_property
    def _starts(self) -> list[int]:
        starts = word_starts(self.text)[1]
        if len(starts) == len(self.words):
            return starts
        # Normalising has split or joined some words, but never across a space.
        return [part.start() for part in re.finditer(r"\S+", self.text) for _ in tokens(part[0])]


class _Page:
    def __init__(self, html: str, gold: str) -> None:
        source = read_source(html)
        worded = [letters_and_count(block.text) for block in source.blocks]
        self._letters = [letters for letters, _ in worded]
        self._all = "".join(self._letters)
        self._starts = [0, *accumulate(map(len, self._letters))]
        self._letters_a_word = max(self._starts[-1], 1) / max(sum(n for _, n in worded), 1)
        stretches = list(read_stretches(source, self._starts))
        numbers: dict[Traits, int] = {}
        own = [numbers.setdefault(traits, len(numbers)) for _, traits in stretches]
        starts = [start for start, _ in stretches]
        self._traits = list(numbers)
        stretch_of = np.searchsorted(starts[1:], np.arange(self._starts[-1]), "right")
        self._traits_of = np.array(own, np.intp)[stretch_of]  # By letter.
        # A heading is the article's own, rather than its copy in a menu.
        self._gold = self._place(gold, [block.place not in REGIONS for block in source.blocks])
        self._gold_bag = Counter(self._gold.words)

    def faults(self, given: RawText | None) -> Faults:
        gold, gold_bag = self._gold, self._gold_bag
        if given is None:
            whole = WrongWords("lost", (FAILED,), gold_bag, Counter(), "")
            return Faults(gold_bag, Counter(), [whole])
        output = self._place(given.rendered(), [round(share, 1) for share in gold.shares])
        kept = gold.covered & output.covered
        lost_at = _position(kept, LOST_START, LOST_END)
        if kept.sum() < _MISSED_SHARE * gold.covered.sum():
            lost_at = [(0, MISSED)]
        leaked_at = _position(gold.covered, BEFORE, AFTER)
        groups = self._groups("lost", gold, output, lost_at)
        groups += self._groups("leaked", output, gold, leaked_at)
        groups += _unplaced_groups(gold, output, groups)
        neither = ~(gold.covered | output.covered)
        dropped = self._by_trait(neither)
        parts = np.split(neither, [start for start, _ in leaked_at[1:]])
        for (_, trait), letters in zip(leaked_at, parts, strict=True):
            if trait:
                dropped[trait] = round(letters.sum() / self._letters_a_word)
        return Faults(gold_bag, Counter(output.words), groups, self._by_trait(kept), dropped)

    def _place(self, text: str, favoured: Sequence[float]) -> _Placed:
        words = Words(text)
        in_page, shares = letter_sources(self._letters, words, favoured)
        covered = np.zeros(self._starts[-1], bool)
        covered[in_page[in_page != NOWHERE]] = True
        self._place_scraps(words, in_page, covered)
        middles = (words.ends + np.concatenate([[0], words.ends])[:-1]) // 2
        return _Placed(text, tokens(text), in_page[middles], covered, shares)

    def _place_scraps(self, words: Words, in_page: Indexes, covered: Flags) -> None:
        """Place the short stretches that the aligner leaves, such as the label of a button amid
        other words. Each is looked for on the page between its neighbours."""
        ends = [0, *words.ends.tolist()]
        is_loose = np.concatenate([[False], in_page == NOWHERE, [False]])
        for start, stop in np.flatnonzero(np.diff(is_loose)).reshape(-1, 2).tolist():
            high = int(in_page[stop]) if stop < len(in_page) else len(covered)
            low = int(in_page[start - 1]) + 1 if start else 0
            cuts = [start, *ends[bisect_right(ends, start) : bisect_left(ends, stop)], stop]
            first = 0
            while first < len(cuts) - 1:
                last, found = first, NOWHERE
                while last < len(cuts) - 1:  # As many words as stand together on the page.
                    scrap = words.letters[cuts[first] : cuts[last + 1]]
                    at = self._all.find(scrap, max(low, found), min(high, low + _SCRAP_REACH))
                    if at < 0 or covered[at : at + len(scrap)].any():
                        break
                    last, found = last + 1, at
                size = cuts[last] - cuts[first]
                if size >= min(_SCRAP_LETTERS, stop - start):
                    in_page[cuts[first] : cuts[last]] = np.arange(found, low := found + size)
                    covered[found:low] = True
                    first = last
                else:
                    first += 1

    def _groups(
        self, fault: FaultKind, own: _Placed, other: _Placed, zones: list[tuple[int, Trait | None]]
    ) -> list[WrongWords]:
        """The words of `own` that stand where `other` has nothing of the page."""
        wrong = self._unmatched(own, other)
        letters = own.letters[wrong]
        zone_of = np.searchsorted([start for start, _ in zones[1:]], letters, "right")
        members = defaultdict(list)
        for at, *key in zip(wrong, self._traits_of[letters].tolist(), zone_of, strict=True):
            members[tuple(key)].append(at)
        groups = []
        for (number, zone), chosen in members.items():
            traits = (*self._traits[number], *filter(None, [zones[zone][1]]))
            bag, example = own.bag(chosen), own.example(chosen)
            added, removed = (bag, Bag()) if fault == "lost" else (Bag(), bag)
            groups.append(WrongWords(fault, traits, added, removed, example))
        return groups

    def _unmatched(self, own: _Placed, other: _Placed) -> list[int]:
        """Words of `other` that have no place, being short or out of order, still match: first
        in the blocks that it has most of."""
        placed = np.flatnonzero(own.letters != NOWHERE)
        wrong = placed[~other.covered[own.letters[placed]]]
        blocks = np.searchsorted(self._starts, own.letters[wrong], "right") - 1
        loose, left = other.loose(), []
        for at in wrong[np.argsort(-np.array(other.shares)[blocks], kind="stable")].tolist():
            if loose[own.words[at]] > 0:
                loose[own.words[at]] -= 1
            else:
                left.append(at)
        return sorted(left)

    def _by_trait(self, letters: Flags) -> Counter[Trait]:
        """About how many words those letters make, under each trait."""
        counts: Counter[Trait] = Counter()
        for number, size in enumerate(np.bincount(self._traits_of[letters]).tolist()):
            if size:
                words = max(round(size / self._letters_a_word), 1)
                for trait in self._traits[number]:
                    counts[trait] += words
        return counts


def _position(inside: Flags, before: Trait, after: Trait) -> list[tuple[int, Trait | None]]:
    """The page in zones, each with its first letter: before, amid and after those `inside`."""
    letters = np.flatnonzero(inside)
    if not len(letters):
        return [(0, None)]
    return [(0, before), (int(letters[0]), None), (int(letters[-1]) + 1, after)]


def _unplaced_groups(
    gold: _Placed, output: _Placed, placed: Sequence[WrongWords]
) -> list[WrongWords]:
    """What would still be wrong with all the `placed` groups mended."""
    balance = Counter(output.words)
    balance.subtract(gold.words)
    for group in placed:
        balance.update(group.added)
        balance.subtract(group.removed)
    extra = +balance & output.loose()
    # Gold that is not in the page is no fault of the extractor's.
    missing, surplus = -balance - gold.loose(), +balance - extra
    groups = []
    kinds: list[tuple[FaultKind, Trait, Bag, Bag, bool]] = [
        ("leaked", ADDED, Counter(), extra, True),
        ("changed", RESPACED, missing, surplus, False),
    ]
    for fault, trait, added, removed, is_loose in kinds:
        candidates = np.flatnonzero((output.letters == NOWHERE) == is_loose).tolist()
        if chosen := [at for at in candidates if output.words[at] in removed]:
            groups.append(WrongWords(fault, (trait,), added, removed, output.example(chosen)))
    return groups
