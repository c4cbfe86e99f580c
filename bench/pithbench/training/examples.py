"""Pages with gold, as rows to learn from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from pithbench.runs.observer import SILENT, Observer
from pithbench.score import text_digest, tokens
from pithbench.score.align.assign import align
from pithbench.score.labels import gold_text
from pithbench.tables.cells import plural
from pithbench.workers.processes import OverLimit, ordered_map
from pithbench_corpora import Page, UnreadablePage
from pithbench_pith import Model
from pithbench_pith.arrays import Array
from pithbench_pith.features.first import Description
from pithbench_pith.folds import page_digest
from pithbench_pith.reading import Reading, read
from pithbench_readability import LimitError
from pithbench_readability.extract.attempt import Attempt
from pithbench_readability.reader import parse_with

# A block weighs what it can change in its page's F1: its words over the gold's, within bounds.
_SPARE_WORDS = 40
_MIN_TRUST = 0.3
_MAX_BLOCK_WEIGHT = 0.25
_MAX_PAGE_WEIGHT = 6
# Short golds can be equal by chance.
_MIN_TWIN_WORDS = 30


@dataclass(frozen=True)
class BlockTargets:
    description: Description
    target: Array
    """The share of each block that is in the gold."""
    weight: Array


@dataclass(frozen=True)
class Example:
    corpus: str
    page: Page
    digest: str
    gold_digest: str | None
    rows: BlockTargets | None
    """None for a page with nothing to learn from. It is still scored."""


def read_examples(
    corpora: Mapping[str, Sequence[Page]],
    jobs: int,
    observer: Observer = SILENT,
    base: Model | None = None,
) -> list[Example]:
    """Pages are read with the repairs of the model that will be adjusted to them, or with all."""
    read_one = partial(_example, base.repairs if base else ("all",))
    pages = [(name, page) for name, some in corpora.items() for page in some]
    observer.begin("reading pages", len(pages))
    examples, refused = [], []
    for (name, page), result in zip(pages, ordered_map(read_one, pages, jobs), strict=True):
        if isinstance(result, OverLimit):
            refused.append(f"{name}:{page.id} ({result.reason})")
        else:
            examples.append(result)
        observer.advance()
    if refused:
        observer.notify(f"Left out {plural(len(refused), 'unreadable page')}, such as {refused[0]}")
    return examples


def page_weights(examples: Sequence[Example], *, balanced: bool) -> list[float]:
    """If `balanced`, pages count for less in a large corpus or site, which would drown the rest."""
    corpora = Counter(one.corpus for one in examples)
    sites = Counter(one.page.site for one in examples if one.page.site)
    largest = max(corpora.values())
    return [
        (largest / corpora[one.corpus] / sites.get(one.page.site or "", 1)) ** 0.5
        if balanced
        else 1
        for one in examples
    ]


def _example(repairs: tuple[str, ...], item: tuple[str, Page]) -> Example | OverLimit:
    corpus, page = item
    readings: list[Reading | None] = []

    def keep(document: LexborHTMLParser, attempt: Attempt | None) -> None:
        readings.append(read(document, attempt))

    try:
        html, gold = page.read(), gold_text(page.gold) or ""
        parse_with(html, page.url, None, keep, repairs)
    except (UnreadablePage, LimitError) as problem:
        return OverLimit(str(problem))
    words = len(tokens(gold))
    rows = _rows(readings[0], gold, words) if readings[0] else None
    twin = text_digest(gold) if words >= _MIN_TWIN_WORDS else None
    return Example(corpus, page, page_digest(html), twin, rows)


def _rows(reading: Reading, gold: str, gold_words: int) -> BlockTargets:
    description, blocks = reading.description, reading.outline.texts
    is_advised = description["kept by readability-plus"] > 0.5
    is_visible = description["inside a hidden element"] == 0
    target = np.array(align(blocks, gold, (2 * is_advised + is_visible).tolist()).shares)
    words = np.array([len(tokens(block)) for block in blocks])
    # A block without words, such as a row of stars, follows its neighbours.
    if len(worded := np.flatnonzero(words)):
        target[words == 0] = np.interp(np.flatnonzero(words == 0), worded, target[worded]) > 0.9
    excess = max(0, words @ description["kept by readability-plus"] - gold_words)
    weight = (words + 1) / (gold_words + excess / 2 + _SPARE_WORDS)
    # Where much of the gold is not found on the page, a block's absence from it says less.
    found = (words @ target + 1) / (gold_words + 1) if gold_words else 0
    trust = np.where(target > 0.5, 1, np.clip(found, _MIN_TRUST, 1))
    weight = np.minimum(weight, _MAX_BLOCK_WEIGHT) * trust
    return BlockTargets(description, target, weight / max(1, weight.sum() / _MAX_PAGE_WEIGHT))
