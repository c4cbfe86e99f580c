"""Derived block labels: on a real page, the gold text says which blocks are the article."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pithbench.score.blocks import KEPT_SHARE, Label, LabelledBlock, Verdict, labelled_place
from pithbench.score.locate import GRAM_LETTERS, Located, Locator
from pithbench.score.source import SourceBlock
from pithbench.score.text import tokens

ARTICLE_MIN_SHARE = 0.8
BOILERPLATE_MAX_SHARE = 0.2


class DerivedJudge:
    """Finds the page's blocks in the gold to label them, and in an output to judge it."""

    def __init__(self, gold_words: Sequence[str], source: Sequence[SourceBlock]) -> None:
        worded = [(block, words) for block in source if (words := tokens(block.text))]
        self._page = Locator([words for _, words in worded])
        self._size = len(worded)
        gold = self._page.locate(gold_words)
        in_gold = self._present(gold)
        labels = self._label(gold, in_gold)
        self.blocks = [
            LabelledBlock(
                f"b{index}", label, labelled_place(block.place, label), block.text, len(words)
            )
            for index, ((block, words), label) in enumerate(zip(worded, labels, strict=True))
        ]
        self._short_article = list(gold.short_positions)

        # What a boilerplate block shares with the gold is no evidence that it leaked.
        boilerplate = np.array([label == "boilerplate" for label in labels], dtype=bool)
        in_boilerplate = boilerplate[self._page.gram_blocks]
        self._leak_evidence = in_boilerplate & ~in_gold
        self._evidence = self._leak_evidence | ~in_boilerplate
        self._needed = np.maximum(KEPT_SHARE * self._per_block(self._evidence), 1)

    def judge(self, words: Sequence[str]) -> Verdict:
        output = self._page.locate(words)
        kept = self._per_block(self._present(output) & self._evidence) >= self._needed
        short = self._prefer_article(output.short_positions)

        # For each letter of the output, the leaked block that it came from.
        sources = np.full(output.word_ends[-1] if words else 0, -1)
        leaking = self._leak_evidence & kept[self._page.gram_blocks]
        if leaking.any():
            by_gram = np.full(self._page.distinct_grams, -1)
            by_gram[self._page.grams[leaking]] = self._page.gram_blocks[leaking]
            blocks = by_gram[output.grams]
            starts, blocks = output.gram_positions[blocks >= 0], blocks[blocks >= 0]
            for offset in range(GRAM_LETTERS):
                sources[starts + offset] = blocks
        for index, start in short.items():
            if self.blocks[index].label == "boilerplate":
                sources[start : start + len(self._page.letters[index])] = index

        leaked = np.flatnonzero(sources >= 0)
        positions = np.searchsorted(output.word_ends, leaked, side="right")
        return Verdict(
            kept={*np.flatnonzero(kept).tolist(), *short},
            leaked_words=dict(zip(positions.tolist(), sources[leaked].tolist(), strict=True)),
        )

    def _label(self, gold: Located, in_gold: NDArray[np.bool_]) -> list[Label]:
        found = self._per_block(in_gold).tolist()
        placed = {self._page.letters[index] for index in gold.short_positions}
        doubtful = gold.strays - placed
        labels: list[Label] = []
        for index, letters in enumerate(self._page.letters):
            grams = len(letters) - GRAM_LETTERS + 1
            share = found[index] / grams if grams > 0 else index in gold.short_positions
            if share >= ARTICLE_MIN_SHARE:
                labels.append("article")
            elif share > BOILERPLATE_MAX_SHARE or letters in doubtful:
                labels.append("undecided")
            else:
                labels.append("boilerplate")
        return labels

    def _prefer_article(self, positions: dict[int, int]) -> dict[int, int]:
        """Where short blocks read the same, credit the article's before blaming another."""
        missing = defaultdict(list)
        for index in self._short_article:
            if index not in positions:
                missing[self._page.letters[index]].append(index)
        credited = {}
        for index, start in positions.items():
            twins = missing.get(self._page.letters[index])
            credited[twins.pop() if twins and self.blocks[index].label != "article" else index] = (
                start
            )
        return credited

    def _present(self, text: Located) -> NDArray[np.bool_]:
        """For each gram of each block, whether `text` has it."""
        present = np.zeros(self._page.distinct_grams, dtype=bool)
        present[text.grams] = True
        return present[self._page.grams]

    def _per_block(self, grams: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(self._page.gram_blocks[grams], minlength=self._size)
