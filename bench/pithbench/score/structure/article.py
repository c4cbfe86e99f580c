"""The elements of a page that its block labels put in the article."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from selectolax.lexbor import LexborNode

from pithbench.score.align.grams import GRAM_LETTERS
from pithbench.score.blocks import Label
from pithbench.score.derived import ARTICLE_MIN_SHARE
from pithbench.score.places import REGIONS
from pithbench.score.source import Source
from pithbench.score.structure import tables
from pithbench.score.structure.formulas import formula_elements, formulas_in
from pithbench.score.structure.scope import Scope, Standing
from pithbench.score.structure.units import Kind
from pithbench.score.text import collapsed, letters_of

# A block longer than this that the gold has is not there by chance.
ECHO_MAX_CHARACTERS = 120
# A listing of code that is this long and is in the gold is not there by chance either.
CODE_MIN_CHARACTERS = 12

_IN_OR_NEAR = ("article", "undecided")
# These are read whole, so nothing is cut from them.
_UNITS = frozenset(["li", "table", "pre", "a", "p", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6"])


class Article(Scope):
    """The constructor prunes the page's tree to the parts that may hold the article."""

    def __init__(
        self, source: Source, body: LexborNode, labels: Sequence[Label | None], gold_text: str
    ) -> None:
        self._source, self._labels, self._gold_text = source, list(labels), gold_text
        lines = list(map(letters_of, gold_text.splitlines()))
        self._gold = "".join(lines)
        self._formulas = list(formula_elements(body))
        self._admit_formulas()
        self._echoes = set(self._find_echoes(set(lines)))

        sizes = np.array([0, *[len(block.text) for block in source.blocks]])
        named = np.array(["", *[label or "" for label in self._labels]])
        is_code = np.array([False, *[block.place == "code" for block in source.blocks]])
        # For each block, the characters of such blocks before it.
        self._article, self._near, self._worded, self._code = (
            np.cumsum(sizes * chosen).tolist()
            for chosen in (named == "article", np.isin(named, _IN_OR_NEAR), named != "", is_code)
        )
        self._prune(body)

    def covers(self, node: LexborNode) -> bool:
        start, stop = self._source.span(node)
        return bool(self._near[stop] > self._near[start]) or node.tag == "pre"

    def standing(
        self, node: LexborNode, kind: Kind, text: str, until: LexborNode | None = None
    ) -> Standing:
        start, stop = self._source.span(node)
        if kind == "formula":
            # One without text of its own, such as a script, stands between two blocks.
            if node.tag in ("script", "img"):
                start = max(start - 1, 0)
            return "content" if self._near[stop] > self._near[start] else None
        if until is not None:
            stop = self._source.span(until)[0]
        if start in self._echoes:
            return "doubtful"
        article = self._article[stop] - self._article[start]
        worded = self._worded[stop] - self._worded[start]
        # An extractor is right to drop a part that is boilerplate, such as the date on a card.
        is_clean = worded == self._near[stop] - self._near[start] or kind == "code"
        if article and is_clean and article >= ARTICLE_MIN_SHARE * worded:
            return "content"
        # Line numbers and hidden words keep a block's letters from the gold; its own may be there.
        dense = "".join(text.split()) if kind == "code" else ""
        if len(dense) >= CODE_MIN_CHARACTERS and dense in self._dense_gold:
            return "content"
        if self._near[stop] == self._near[start]:
            return None
        letters = letters_of(text) if kind != "link" else ""
        return "content" if len(letters) >= GRAM_LETTERS and letters in self._gold else "doubtful"

    def is_layout(self, table: LexborNode) -> bool:
        return tables.is_layout(table)

    def is_doubtful(self, table: LexborNode, rows: Sequence[tables.TableRow]) -> bool:
        return tables.is_doubtful(table, rows)

    def formulas(self, body: LexborNode) -> Sequence[tuple[LexborNode, str]]:
        return self._formulas

    def prose(self, body: LexborNode) -> Iterator[str]:
        for node in body.css("*"):
            own = node.text(deep=False)
            if ("\\" in own or "$" in own) and self.covers(node):
                yield collapsed(own)  # A line end in the source may fall inside a formula.

    @cached_property
    def _dense_gold(self) -> str:
        return collapsed(self._gold_text).replace(" ", "")

    def _admit_formulas(self) -> None:
        """Gold text spells formulas in its own way, if at all, so their neighbours decide."""
        blocks = self._source.blocks
        shown = defaultdict(list)  # By block: the text of its formulas.
        for node, _ in self._formulas:
            if text := collapsed(node.text()):
                shown[self._source.span(node)[0]].append(text)
        for index, block in enumerate(blocks):
            if "\\" in block.text and block.place != "code" and index not in shown:
                shown[index] = list(formulas_in(block.text))
        holders = {index for index, texts in shown.items() if texts and index < len(blocks)}
        if not holders:
            return
        beside = set()
        for order in (range(len(blocks)), reversed(range(len(blocks)))):
            last = None
            for index in order:
                if index not in holders or self._labels[index] == "article":
                    last = self._labels[index] or last
                elif last == "article":
                    beside.add(index)
        for index in beside:
            prose, rest = [], blocks[index].text
            for formula in shown[index]:
                before, _, rest = rest.partition(formula)
                prose.append(letters_of(before))
            prose.append(letters_of(rest))
            in_gold = sum(len(part) for part in prose if part in self._gold)
            if in_gold >= ARTICLE_MIN_SHARE * sum(map(len, prose)):
                self._labels[index] = "article"

    def _find_echoes(self, gold_lines: set[str]) -> Iterator[int]:
        """Blocks that only repeat words of the article, as a menu repeats its headings."""
        blocks, labels = self._source.blocks, self._labels
        copies, apart, story = defaultdict(list), [], []
        for index in [index for index, label in enumerate(labels) if label == "article"]:
            text, place = blocks[index].text, blocks[index].place
            copies[text].append(index)
            around = labels[max(index - 1, 0) : index + 2]
            alone = around.count("boilerplate") == 2 and place not in ("code", "heading")
            if (alone or place in REGIONS) and len(text) <= ECHO_MAX_CHARACTERS:
                apart.append(index)
            else:
                story.append(text)
        story_letters = "".join(map(letters_of, story)) if apart else ""
        for index in apart:
            letters = letters_of(blocks[index].text)
            if letters not in gold_lines or story_letters.count(letters) >= self._gold.count(
                letters
            ):
                yield index
        for text, indexes in copies.items():
            if len(indexes) > 1 and len(letters := letters_of(text)) >= GRAM_LETTERS:
                indexes.sort(
                    key=lambda i: (blocks[i].place in REGIONS, blocks[i].place != "heading")
                )
                yield from indexes[max(self._gold.count(letters), 1) :]

    def _prune(self, body: LexborNode) -> None:
        """Most of a page is boilerplate, which need not be searched for units."""
        ends, pending = self._source.ends, [body]
        while pending:
            for node in list(pending.pop().iter()):
                start, stop = self._source.span(node)
                near = self._near[stop] - self._near[start]
                if node.mem_id not in ends:
                    pending += [node] if node.tag not in _UNITS else []
                elif not near and stop > start and self._code[stop] == self._code[start]:
                    node.remove(recursive=False)
                elif near < self._worded[stop] - self._worded[start] and node.tag not in _UNITS:
                    pending.append(node)
