"""Choose the traits that explain an extractor's wrong words. Each word goes to one of them.

A wrapper around the whole page covers every wrong word and explains none. So a trait is judged
by the wrong words under it and by its purity: how few right words it covers as well.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pithbench.report.compute.causes.faults import FaultKind, Faults
from pithbench.report.compute.causes.traits import Trait, words_of
from pithbench.score.metric import Floats

MAX_CAUSES = 40
MAX_ALIASES = 2
MIN_PURITY = 0.2
# An impure trait gives way to a pure one that has a good part of its words.
IMPURE, PURE = 0.7, 0.85
GOOD_PART = 0.2
# An alias covers much the same words, nearly as well.
ALIKE = 0.8
BROAD_KINDS = ("word", "place")

# How much a right word counts against a trait, by fault: a word of the article on a page where
# the trait has wrong words, one on another page, and dropped boilerplate on a page of the first
# kind. To keep more of an article harms no other page, but to drop more may.
_AGAINST: dict[FaultKind, tuple[float, float, float]] = {
    "lost": (1, 0.25, 0.02),
    "leaked": (1, 1, 0.25),
    "changed": (0, 0, 0),
}
# Where traits cover much the same text, the one that a maintainer can act on names it.
_PREFERENCE = {"word": 0.9, "id": 0.9, "structure": 0.92, "place": 0.88, "position": 0.05}
_MEANINGLESS = 0.7
# A trait with wrong words on n pages may be a coincidence, so it loses this share divided by n.
_COINCIDENCE = 0.4
_LAYOUT_TAGS = frozenset(["div", "span", "section", "p", "font", "center"])
_LAYOUT_WORDS = frozenset(
    """align area auto block body bottom box center clear clearfix col cols column columns container
    content contents css default div el element et flex float fluid full grid group has holder inner
    is item items js jsx justify layout left lg main margin mb md ml module mr mt mx my outer
    padding page pb pl pr pt px py relative right row sc section sm span text top vertical wp wrap
    wrapper xl xs""".split()  # noqa: SIM905
)
_GENERATED = re.compile(r"\d{3}|\d[a-zA-Z]+\d")


@dataclass(frozen=True)
class Claim:
    """`groups` are the numbers of its groups, in the order in which they were added."""

    trait: Trait
    aliases: list[Trait]
    groups: list[int]


class TraitEvidence:
    """All that speaks for and against each trait as the cause of one kind of fault."""

    def __init__(self, fault: FaultKind) -> None:
        self._fault = fault
        self._columns: dict[Trait, int] = {}
        self._traits, self._sizes = array("i"), array("i")  # Each group's, and their number.
        self._wrong: list[float] = []
        self._pages: Counter[Trait] = Counter()
        self._right: defaultdict[Trait, float] = defaultdict(float)

    def add(self, faults: Faults) -> None:
        """Take in a page. As in word-f1, every page weighs the same."""
        weight = 1 / max(faults.gold.total() + faults.output.total(), 1)
        here: set[Trait] = set()
        for group in faults.groups:
            if group.fault == self._fault:
                here.update(group.traits)
                columns = self._columns
                self._traits.extend(columns.setdefault(t, len(columns)) for t in group.traits)
                self._sizes.append(len(group.traits))
                self._wrong.append(weight * group.words)
        self._pages.update(here)
        same_page, other_page, dropped = _AGAINST[self._fault]
        for trait, words in faults.kept.items():
            self._right[trait] += weight * words * (same_page if trait in here else other_page)
        for trait in here:
            self._right[trait] += weight * faults.dropped[trait] * dropped

    def claims(self) -> Iterator[Claim]:
        """The best explanation first, then the best for what it leaves, and so on."""
        traits, left = list(self._columns), np.array(self._wrong)
        if not traits:
            return
        columns, rows = np.array(self._traits), np.repeat(np.arange(len(left)), self._sizes)

        def by_trait(words: Floats) -> Floats:
            return np.bincount(columns, words[rows], len(traits)).astype(np.float64)

        def under(trait: int) -> Floats:
            return np.where(np.bincount(rows[columns == trait], minlength=len(left)), left, 0.0)

        right = np.array([self._right[trait] for trait in traits])
        preference = np.array(list(map(_preference, traits)))
        support = 1 - _COINCIDENCE / np.array([self._pages[trait] for trait in traits])
        for _ in range(MAX_CAUSES):
            wrong = by_trait(left)
            purity = wrong / np.maximum(wrong + right, 1e-300)
            fit = wrong * purity**2 * (purity >= MIN_PURITY)
            merit = fit * preference * support
            if not merit.any():
                return
            best = int(merit.argmax())
            shared = by_trait(under(best))
            parts = (purity >= PURE) & (shared * preference >= GOOD_PART * wrong[best])
            if purity[best] < IMPURE and parts.any():
                best = int((merit * parts).argmax())
            claimed = under(best)
            shared = by_trait(claimed)
            # A broad trait is illustrated by its largest parts, and others by near-equal traits.
            least = GOOD_PART if traits[best].kind in BROAD_KINDS else ALIKE
            alike = (shared >= least * wrong[best]) & (shared >= ALIKE * wrong)
            alike &= (purity >= ALIKE * purity[best]) & (preference > _MEANINGLESS)
            others = sorted(np.flatnonzero(alike).tolist(), key=lambda at: -merit[at])
            aliases = _aliases(traits[best], [traits[at] for at in others])
            yield Claim(traits[best], aliases, np.flatnonzero(claimed).tolist())
            left = left - claimed


def _preference(trait: Trait) -> float:
    kind, name = trait
    is_named = kind in ("class", "id", "word")
    says_little = is_named and (_LAYOUT_WORDS.issuperset(words_of(name)) or _GENERATED.search(name))
    if (says_little and name.isascii()) or (kind == "tag" and name in _LAYOUT_TAGS):
        return _MEANINGLESS * _PREFERENCE.get(kind, 1)
    return _PREFERENCE.get(kind, 1)


def _aliases(named: Trait, alike: list[Trait]) -> list[Trait]:
    """The traits that add to `named`. The class `toc-list` adds nothing to the class `toc`."""
    chosen: list[Trait] = []
    for trait in alike:
        said = chosen if named.kind == "word" else [named, *chosen]
        is_new = not any(_is_like(trait, other) for other in said) and trait.name != named.name
        if is_new and trait.kind not in ("word", "structure", "position"):
            chosen.append(trait)
    return chosen[:MAX_ALIASES]


def _is_like(trait: Trait, other: Trait) -> bool:
    if trait.kind == "place":
        return trait.name.startswith(other.name)
    return trait.name == other.name or (
        trait.kind == other.kind and trait.name.startswith(other.name)
    )
