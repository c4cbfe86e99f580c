"""The part of scoring that is the same for every output of a page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from pithbench.markup.document import parse_page
from pithbench.markup.markdown import parse_markdown, rendered_text, text_of
from pithbench.score.blocks import Judge, LabelledBlock
from pithbench.score.derived import DerivedJudge
from pithbench.score.overlap import Bag, shingle_bag, wcxb_bag, word_bag
from pithbench.score.sentinel import SentinelJudge
from pithbench.score.source import read_source
from pithbench.score.structure.gold import derived_structure, exact_structure, page_titles
from pithbench.score.structure.links import Address
from pithbench.score.structure.placing import UnitPlaces
from pithbench.score.structure.units import Structure, Unit
from pithbench.score.structure.verdict import asked_units
from pithbench.score.tex import PageFormulas, page_formulas
from pithbench.score.text import collapsed, has_plain_tokens, tokens
from pithbench.score.words import Words
from pithbench_corpora.page import Gold, UnreadablePage

_TITLE_END = re.compile(r"</title\s*>", re.IGNORECASE)


@dataclass(frozen=True)
class Labels:
    """All that scoring needs of one page. Without gold text there is no judge and no bag.

    `structure` is None unless it was asked for. `problem` says why the page, or its gold
    Markdown, could not be parsed; all that does not rest on that is still scored.
    """

    gold: Gold
    judge: Judge | None = None
    bags: Mapping[str, Bag] = field(default_factory=dict)
    structure: Structure | None = None
    address: Address = field(default_factory=lambda: Address(None))
    problem: str | None = None
    title: str | None = None  # The gold's, or else the page's.
    formulas: PageFormulas | None = None

    @property
    def blocks(self) -> Sequence[LabelledBlock]:
        return self.judge.blocks if self.judge else ()

    @cached_property
    def units(self) -> Sequence[Unit]:
        """The units of structure that an output is asked for."""
        return asked_units(self.structure) if self.structure else ()

    @cached_property
    def unit_places(self) -> UnitPlaces:
        return UnitPlaces([(unit.kind, unit.text) for unit in self.units], self.gold.text or "")


def gold_text(gold: Gold) -> str | None:
    """Its text, or else its Markdown rendered. Raises UnreadablePage past the parser's limits."""
    if gold.text is None and gold.markdown is not None:
        return rendered_text(gold.markdown)
    return gold.text


def label_page(gold: Gold, html: str, url: str | None = None, structure: bool = False) -> Labels:
    """With `structure`, outputs are also scored on it; `url` then resolves relative links."""
    nothing, problem, markdown = Structure() if structure else None, None, None
    if gold.markdown is not None and (structure or gold.text is None):
        try:
            markdown = parse_markdown(gold.markdown)
        except UnreadablePage as refusal:
            problem = f"in the gold, {refusal}"
        if markdown and gold.text is None:
            gold = replace(gold, text=text_of(markdown))
    if gold.text is None:
        return Labels(gold, structure=nothing, problem=problem, title=gold.title or _title(html))
    try:
        source = read_source(html)
    except UnreadablePage as refusal:
        source, problem = read_source(""), str(refusal)
    blocks, title = source.blocks, gold.title or source.title
    formulas = None if gold.blocks else page_formulas(source)
    if not structure:
        del source  # Free the tree, which takes as much memory as all the rest.
    words = Words(gold.text)
    judge: Judge = (
        SentinelJudge(gold.blocks, blocks) if gold.blocks else DerivedJudge(words, blocks)
    )
    labels = Labels(
        gold, judge, dict(bags_of(judge, words)), problem=problem, title=title, formulas=formulas
    )
    if not structure:
        return labels
    del words
    address, by_block = Address(url, source.tree), judge.source_labels()
    titles = [gold.title or "", *page_titles(source, by_block)]
    if markdown:
        found = exact_structure(markdown, address, titles)
    else:
        found = derived_structure(source, by_block, gold.text, address, titles)
    return replace(labels, structure=found, address=address)


def _title(html: str) -> str:
    """Only the start of the page is parsed, as far as its first title."""
    end = _TITLE_END.search(html)
    try:
        title = parse_page(html[: end.end()]).css_first("title:not(svg *)") if end else None
    except UnreadablePage:
        return ""
    return collapsed(title.text()) if title else ""


def bags_of(judge: Judge, words: Words) -> Iterator[tuple[str, Bag]]:
    """The bag of each family of metrics, made one at a time to save memory."""
    exact = isinstance(judge, SentinelJudge) and judge
    yield "word", word_bag(exact.prefixed(tokens(words.text))) if exact else words.bag
    yield "shingle", shingle_bag(words.text)
    yield "wcxb", words.bag if has_plain_tokens(words.text) else wcxb_bag(words.text)
