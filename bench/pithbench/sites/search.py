"""Find the few selectors that best give the wanted words of some pages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pithbench.sites import selectors
from pithbench.sites.evidence import Evidence, Floats, Indexes
from pithbench_rules import Rule

MAX_SELECTORS = 10
# The search starts from this many selectors for each weight of recall.
STARTS = 2
_TINY = 1e-9


@dataclass(frozen=True)
class Target:
    """For each text node of a page, what counts for keeping it and what against, in words."""

    page: Evidence
    wanted: Floats
    unwanted: Floats
    weight: float = 1.0

    def f1(self, kept: Floats) -> float:
        hits = self.wanted @ kept
        return float(2 * hits / (hits + self.unwanted @ kept + self.wanted.sum() + _TINY))


class Selectors(NamedTuple):
    """Indexes of selectors."""

    keep: frozenset[int] = frozenset()
    drop: frozenset[int] = frozenset()


def best_selectors(
    targets: Sequence[Target], price: float
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The selectors to keep and to drop. None to keep if nothing is wanted.

    Each must raise the pages' mean F1 by `price` times its cost.
    """
    if not any(target.wanted.any() for target in targets):
        return (), ()
    search = _Search(targets, price)
    best = max(map(search.improved, search.starts()), key=search.worth, default=Selectors())
    keep, drop = (tuple(search.texts[at] for at in sorted(side)) for side in best)
    return keep, drop


def kept_by(rule: Rule, page: Evidence) -> Floats:
    """1 for each text node that the rule keeps. Its selectors must be among `_selections`."""
    inside, spared = np.zeros(len(page.words)), np.ones(len(page.words))
    for text, _, start, stop in _selections(page):
        if text in rule.keep:
            inside[start:stop] = 1
        if text in rule.drop:
            spared[start:stop] = 0
    return inside * spared


def _selections(page: Evidence) -> Iterator[tuple[str, float, int, int]]:
    """Each selector of each element with words, with its cost and the element's text nodes."""
    step = selectors.STEP_COST
    own: list[list[tuple[str, float]]] = []
    for tag, names, parent, start, stop in page.elements:
        is_useful = stop > start and selectors.is_plain_tag(tag)
        own.append([(tag + name, selectors.cost(tag, name)) for name in ("", *names)] * is_useful)
        above = own[parent] if parent >= 0 else []
        grandparent = page.elements[parent].parent if above else -1
        for text, cost in own[-1]:
            yield text, cost, start, stop
            for outer, outer_cost in above[1:]:
                dearest = outer_cost if text == tag else max(cost, outer_cost)
                yield f"{outer} > {text}", dearest + step, start, stop
        if above and is_useful:
            yield f"{above[0][0]} > {tag}", above[0][1] + step, start, stop
        for outer, outer_cost in own[grandparent][1:] if is_useful and grandparent >= 0 else ():
            yield f"{outer} > {above[0][0]} > {tag}", outer_cost + 2 * step, start, stop


class _Search:
    """The text nodes of all pages stand in one row, and a selector is a set of ranges in it."""

    def __init__(self, targets: Sequence[Target], price: float) -> None:
        sizes = [len(target.wanted) for target in targets]
        self._page_of = np.repeat(np.arange(len(targets)), sizes)
        self._wanted = np.concatenate([target.wanted for target in targets])
        self._counted = self._wanted + np.concatenate([target.unwanted for target in targets])
        self._totals = np.array([target.wanted.sum() for target in targets]) + _TINY
        self._weights = np.array([target.weight for target in targets])
        self._weights /= self._weights.sum()

        offered = _offered([target.page for target in targets], self._page_of)
        self.texts = [text for text, _, _ in offered]
        self._costs = price * np.array([cost for _, cost, _ in offered])
        self._ranges = [ranges for _, _, ranges in offered]
        self._starts, self._stops = np.concatenate([np.empty((0, 2), np.intp), *self._ranges]).T
        owners = np.repeat(np.arange(len(offered)), list(map(len, self._ranges)))
        lines = np.concatenate([target.page.lines for target in targets])
        is_cut = np.concatenate([[False], lines[1:] == lines[:-1], [False]])
        cutting = np.bincount(owners, is_cut[self._starts] | is_cut[self._stops])
        self._costs += price * selectors.CUT_COST * cutting / np.bincount(owners)
        # A cell is one selector on one page.
        cells, self._cell_of = np.unique(
            owners * len(targets) + self._page_of[self._starts], return_inverse=True
        )
        self._cell_owner, self._cell_page = np.divmod(cells, len(targets))

    def starts(self) -> list[Selectors]:
        """The best selectors alone, and those that are best for missing little."""
        nothing, firsts = np.zeros(len(self._wanted)), list[int]()
        for recall_weight in (1, 4, 32):
            gains = self._gains(nothing, nothing + 1, recall_weight) - self._costs
            firsts += [at for at in np.argsort(-gains)[:STARTS].tolist() if gains[at] > 0]
        return [Selectors(frozenset([at])) for at in dict.fromkeys(firsts)]

    def improved(self, choice: Selectors) -> Selectors:
        """Add, remove or exchange one selector at a time, for as long as that pays."""
        while True:
            best = self._best_addition(choice)
            if self.worth(best) <= self.worth(choice):
                fewer = [Selectors(choice.keep - {at}, choice.drop) for at in sorted(choice.keep)]
                fewer += [Selectors(choice.keep, choice.drop - {at}) for at in sorted(choice.drop)]
                best = max([*fewer, *map(self._best_addition, fewer)], key=self.worth)
            if self.worth(best) <= self.worth(choice) + _TINY:
                return choice
            choice = best

    def worth(self, choice: Selectors) -> float:
        kept = self._covered(choice.keep) * (1 - self._covered(choice.drop))
        hits, size = self._by_page(kept)
        cost = self._costs[sorted(choice.keep)].sum() + self._costs[sorted(choice.drop)].sum()
        return float(self._weights @ (2 * hits / (size + self._totals)) - cost)

    def _best_addition(self, choice: Selectors) -> Selectors:
        if len(choice.keep) + len(choice.drop) >= MAX_SELECTORS:
            return choice
        inside, spared = self._covered(choice.keep), 1 - self._covered(choice.drop)
        kept = inside * spared
        to_keep = self._gains(kept, spared - kept) - self._costs
        to_drop = self._gains(kept, -kept) - self._costs
        if to_keep.max() >= to_drop.max():
            return Selectors(choice.keep | {int(to_keep.argmax())}, choice.drop)
        return Selectors(choice.keep, choice.drop | {int(to_drop.argmax())})

    def _gains(self, kept: Floats, change: Floats, recall_weight: float = 1) -> Floats:
        """For each selector, what the mean F gains if `change` is added to `kept` in its ranges."""

        def f_score(hits: Floats, size: Floats) -> Floats:
            totals = self._totals[self._cell_page]
            score: Floats = (1 + recall_weight) * hits / (size.clip(0) + recall_weight * totals)
            return score

        def by_cell(words: Floats) -> Floats:
            before = np.concatenate([[0], np.cumsum(words * change)])
            return _sums(self._cell_of, before[self._stops] - before[self._starts])

        hits, size = (each[self._cell_page] for each in self._by_page(kept))
        after = f_score(hits + by_cell(self._wanted), size + by_cell(self._counted))
        gains = (after - f_score(hits, size)) * self._weights[self._cell_page]
        return _sums(self._cell_owner, gains)

    def _by_page(self, kept: Floats) -> tuple[Floats, Floats]:
        pages = len(self._totals)
        return (
            _sums(self._page_of, self._wanted * kept, pages),
            _sums(self._page_of, self._counted * kept, pages),
        )

    def _covered(self, chosen: Iterable[int]) -> Floats:
        steps = np.zeros(len(self._wanted) + 1)
        for at in chosen:
            steps[self._ranges[at][:, 0]] += 1
            steps[self._ranges[at][:, 1]] -= 1
        return (np.cumsum(steps[:-1]) > 0).astype(float)


def _sums(groups: Indexes, values: Floats, least: int = 0) -> Floats:
    return np.bincount(groups, values, least).astype(float, copy=False)


def _offered(pages: Sequence[Evidence], page_of: Indexes) -> list[tuple[str, float, Indexes]]:
    """Selectors with their costs and ranges. Of those that select the same, the cheapest."""
    bounds: defaultdict[tuple[float, str], list[int]] = defaultdict(list)
    offset = 0
    for page in pages:
        for text, cost, start, stop in _selections(page):
            found = bounds[cost, text]
            if not found or found[-1] <= offset + start:  # Skip a range inside the last one.
                found += (offset + start, offset + stop)
        offset += len(page.words)
    is_few = sum(len(page.words) > 0 for page in pages) < 3
    distinct: dict[tuple[int, ...], tuple[str, float]] = {}
    for cost, text in sorted(bounds, key=lambda key: (key[0], len(key[1]), key[1])):
        found = bounds[cost, text]
        # What selects on one page alone says nothing of the site.
        if is_few or page_of[found[0]] != page_of[found[-2]]:
            distinct.setdefault(tuple(found), (text, cost))
    return [(*each, np.array(found, np.intp).reshape(-1, 2)) for found, each in distinct.items()]
