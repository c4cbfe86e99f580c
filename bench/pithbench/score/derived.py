"""Derived block labels: on a real page, the gold text says which blocks are the article."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from pithbench.score.blocks import KEPT_SHARE, Label, LabelledBlock, Verdict, labelled_place
from pithbench.score.locate import GRAM_LETTERS, Indexes, Located, Locator
from pithbench.score.source import SourceBlock
from pithbench.score.text import tokens

ARTICLE_MIN_SHARE = 0.8
BOILERPLATE_MAX_SHARE = 0.2

Flags = NDArray[np.bool_]


class DerivedJudge:
    """Finds the page's source blocks in the gold to label them, and in an output to judge it.

    Short source blocks in a row, of one label and place, are reported as one block. Otherwise a
    menu of 200 links would outweigh all the rest of its page.
    """

    def __init__(self, gold_words: Sequence[str], source: Sequence[SourceBlock]) -> None:
        letters, self._word_counts = [], []
        for block in source:
            words = tokens(block.text)
            self._word_counts.append(len(words))
            if words:
                letters.append("".join(words))
        self._source = list(compress(source, self._word_counts))
        self._words = np.array(list(filter(None, self._word_counts)), dtype=np.intp)
        self._page = Locator(letters)
        gold = self._page.locate(gold_words)
        in_gold = self._present(gold)
        self._labels = self._label(gold, in_gold)
        self._short_article = list(gold.short_positions)

        # What a boilerplate block shares with the gold is no evidence that it leaked.
        boilerplate = np.array([label == "boilerplate" for label in self._labels], dtype=bool)
        in_boilerplate = boilerplate[self._page.gram_blocks]
        self._leak_evidence = in_boilerplate & ~in_gold
        self._evidence = self._leak_evidence | ~in_boilerplate
        self._grams_needed = np.maximum(KEPT_SHARE * self._per_block(self._evidence), 1)

        runs = self._runs()
        self.blocks = [self._join(run) for run in runs]
        self._run_of = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
        self._words_needed = np.array(
            [1 if b.label == "boilerplate" else KEPT_SHARE * b.words for b in self.blocks]
        )

    def judge(self, words: Sequence[str]) -> Verdict:
        output = self._page.locate(words)
        kept = self._per_block(self._present(output) & self._evidence) >= self._grams_needed
        kept[self._unfounded_leaks(output, kept)] = False
        short = self._prefer_article(output.short_positions)
        kept[list(short)] = True
        kept_words = np.bincount(self._run_of[kept], self._words[kept], len(self.blocks))

        sources = self._leak_sources(output, kept, short)
        leaked = np.flatnonzero(sources >= 0)
        positions = np.searchsorted(output.word_ends, leaked, side="right").tolist()
        return Verdict(
            kept=set(np.flatnonzero(kept_words >= self._words_needed).tolist()),
            leaked_words=dict(zip(positions, self._run_of[sources[leaked]].tolist(), strict=True)),
        )

    def source_labels(self) -> list[Label | None]:
        labels = iter(self._labels)
        return [next(labels) if words else None for words in self._word_counts]

    def _label(self, gold: Located, in_gold: Flags) -> list[Label]:
        found = self._per_block(in_gold).tolist()
        doubtful = gold.strays - {self._page.letters[index] for index in gold.short_positions}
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

    def _runs(self) -> list[list[int]]:
        runs: list[list[int]] = []
        previous = None
        for index, letters in enumerate(self._page.letters):
            short = len(letters) < GRAM_LETTERS
            kind = (self._labels[index], self._source[index].place) if short else None
            if kind and kind == previous:
                runs[-1].append(index)
            else:
                runs.append([index])
            previous = kind
        return runs

    def _join(self, run: list[int]) -> LabelledBlock:
        first = run[0]
        return LabelledBlock(
            id=f"b{first}",
            label=self._labels[first],
            place=labelled_place(self._source[first].place, self._labels[first]),
            text="\n".join(self._source[index].text for index in run),
            words=sum(self._words[first : first + len(run)].tolist()),
        )

    def _unfounded_leaks(self, output: Located, kept: Flags) -> list[int]:
        """Blocks that only seem to have leaked, because the page has their text elsewhere too.

        Each copy in the output is blamed on one block: the most complete, then the nearest to
        a block that is certainly there.
        """
        leaking = self._leak_evidence & kept[self._page.gram_blocks]
        grams, blocks = self._page.grams[leaking], self._page.gram_blocks[leaking]
        supply = np.bincount(output.grams, minlength=self._page.distinct_grams)
        demand = np.bincount(grams, minlength=self._page.distinct_grams)
        found = supply[grams] > 0
        rivals = np.unique(blocks[found & (demand[grams] > supply[grams])])
        starts, ends = np.searchsorted(blocks, [rivals, rivals + 1]).tolist()
        claims = [
            (-found[start:end].mean(), output.distance(block), block, start, end)
            for block, start, end in zip(rivals.tolist(), starts, ends, strict=True)
        ]
        unfounded = []
        for _, _, block, start, end in sorted(claims):
            if np.count_nonzero(supply[grams[start:end]] > 0) >= self._grams_needed[block]:
                np.subtract.at(supply, grams[start:end], 1)
            else:
                unfounded.append(block)
        return unfounded

    def _prefer_article(self, positions: dict[int, int]) -> dict[int, int]:
        """Where short blocks read the same, credit the article's before blaming another."""
        missing = defaultdict(list)
        for index in self._short_article:
            if index not in positions:
                missing[self._page.letters[index]].append(index)
        credited = {}
        for index, start in positions.items():
            twins = missing.get(self._page.letters[index])
            credited[twins.pop() if twins and self._labels[index] != "article" else index] = start
        return credited

    def _leak_sources(self, output: Located, kept: Flags, short: dict[int, int]) -> Indexes:
        """For each letter of the output, the leaked source block that it came from, or -1."""
        leaking = self._leak_evidence & kept[self._page.gram_blocks]
        by_gram = np.full(self._page.distinct_grams, -1)
        by_gram[self._page.grams[leaking]] = self._page.gram_blocks[leaking]
        blocks = by_gram[output.grams]
        starts, blocks = output.gram_positions[blocks >= 0], blocks[blocks >= 0]

        sources = np.full(output.word_ends.max(initial=0), -1)
        for offset in range(GRAM_LETTERS):
            sources[starts + offset] = blocks
        for index, start in short.items():
            if self._labels[index] == "boilerplate":
                sources[start : start + len(self._page.letters[index])] = index
        return sources

    def _present(self, text: Located) -> Flags:
        """For each gram of each source block, whether `text` has it."""
        present = np.zeros(self._page.distinct_grams, dtype=bool)
        present[text.grams] = True
        return present[self._page.grams]

    def _per_block(self, grams: Flags) -> Indexes:
        return np.bincount(self._page.gram_blocks[grams], minlength=len(self._source))
