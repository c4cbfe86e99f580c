"""Derived block labels: on a real page, the gold text says which blocks are the article."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from pithbench.score.align.grams import GRAM_LETTERS, Flags, Indexes
from pithbench.score.align.locate import Located, Locator
from pithbench.score.blocks import KEPT_SHARE, Label, LabelledBlock, Verdict, labelled_place
from pithbench.score.source import SourceBlock
from pithbench.score.words import Words, letters_and_count

ARTICLE_MIN_SHARE = 0.8
BOILERPLATE_MAX_SHARE = 0.2


class DerivedJudge:
    """Finds the page's source blocks in the gold to label them, and in an output to judge it.

    Short source blocks in a row, of one label and place, are reported as one block. Otherwise a
    menu of 200 links would outweigh all the rest of its page.
    """

    def __init__(self, gold_words: Words, source: Sequence[SourceBlock]) -> None:
        worded = [letters_and_count(block.text) for block in source]
        self._word_counts = [count for _, count in worded]
        self._words = np.array(list(filter(None, self._word_counts)), dtype=np.intp)
        self._page = Locator([letters for letters, count in worded if count])
        del worded
        self._index = self._page.index
        gold = self._page.locate(gold_words)
        in_gold = self._index.per_block(gold.present)
        self._labels = self._label(gold, in_gold)
        self._short_article = list(gold.short_positions)

        # What a boilerplate block shares with the gold is no evidence that it leaked.
        self._boilerplate = np.array([label == "boilerplate" for label in self._labels], dtype=bool)
        self._not_in_gold = ~gold.present
        evidence = self._index.sizes - in_gold * self._boilerplate
        self._grams_needed = np.maximum(KEPT_SHARE * evidence, 1)

        source = list(compress(source, self._word_counts))
        runs = self._runs(source)
        self.blocks = [self._join(run, source) for run in runs]
        self._run_of = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
        self._words_needed = np.array(
            [1 if b.label == "boilerplate" else KEPT_SHARE * b.words for b in self.blocks]
        )

    def judge(self, words: Words) -> Verdict:
        output = self._page.locate(words)
        found = self._index.per_block(output.present)
        beyond_gold = self._index.per_block(output.present & self._not_in_gold)
        kept = np.where(self._boilerplate, beyond_gold, found) >= self._grams_needed
        kept[self._unfounded_leaks(output, kept & self._boilerplate)] = False
        short = self._prefer_article(output.short_positions)
        kept[list(short)] = True
        kept_words = np.bincount(self._run_of[kept], self._words[kept], len(self.blocks))
        return Verdict(
            kept=set(np.flatnonzero(kept_words >= self._words_needed).tolist()),
            leaked_words=self._leaked_words(words, output, kept & self._boilerplate, short),
        )

    def source_labels(self) -> list[Label | None]:
        labels = iter(self._labels)
        return [next(labels) if words else None for words in self._word_counts]

    def _label(self, gold: Located, in_gold: Indexes) -> list[Label]:
        found, sizes = in_gold.tolist(), self._index.sizes.tolist()
        doubtful = gold.strays - {self._page.letters[index] for index in gold.short_positions}
        labels: list[Label] = []
        for index, letters in enumerate(self._page.letters):
            share = found[index] / sizes[index] if sizes[index] else index in gold.short_positions
            if share >= ARTICLE_MIN_SHARE:
                labels.append("article")
            elif share > BOILERPLATE_MAX_SHARE or letters in doubtful:
                labels.append("undecided")
            else:
                labels.append("boilerplate")
        return labels

    def _runs(self, source: Sequence[SourceBlock]) -> list[list[int]]:
        runs: list[list[int]] = []
        previous = None
        for index, letters in enumerate(self._page.letters):
            kind = (self._labels[index], source[index].place) if letters else None
            if kind and kind == previous:
                runs[-1].append(index)
            else:
                runs.append([index])
            previous = kind
        return runs

    def _join(self, run: list[int], source: Sequence[SourceBlock]) -> LabelledBlock:
        first = run[0]
        return LabelledBlock(
            id=f"b{first}",
            label=self._labels[first],
            place=labelled_place(source[first].place, self._labels[first]),
            text="\n".join(source[index].text for index in run),
            words=sum(self._words[first : first + len(run)].tolist()),
        )

    def _unfounded_leaks(self, output: Located, leaked: Flags) -> list[int]:
        """Blocks that only seem to have leaked, because the page has their text elsewhere too.

        Each copy in the output is blamed on one block: the most complete, then the nearest to
        a block that is certainly there.
        """
        if not any(np.any(grams[1:] == grams[:-1]) for grams, _ in self._evidence(leaked)):
            return []
        supply = np.zeros(len(self._index), np.int32)
        for matches in output.matches:
            np.add.at(supply, matches.grams, np.int32(1))
        is_rival = np.zeros(len(leaked), dtype=bool)
        for grams, blocks in self._evidence(leaked):
            demand = np.searchsorted(grams, grams, side="right") - np.searchsorted(grams, grams)
            is_rival[blocks[(supply[grams] > 0) & (demand > supply[grams])]] = True
        rivals = np.flatnonzero(is_rival)
        claimed, bounds = self._evidence_by_block(is_rival)
        claims = [
            (-np.mean(supply[claimed[start:end]] > 0), output.distance(block), block, start, end)
            for block, (start, end) in zip(rivals.tolist(), pairwise(bounds), strict=True)
        ]
        unfounded = []
        for _, _, block, start, end in sorted(claims):
            if np.count_nonzero(supply[claimed[start:end]] > 0) >= self._grams_needed[block]:
                np.subtract.at(supply, claimed[start:end], np.int32(1))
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

    def _leaked_words(
        self, words: Words, output: Located, leaked: Flags, short: dict[int, int]
    ) -> Flags:
        """For each word of the output, whether any of its letters came from a leaked block."""
        if not leaked.any():
            return np.zeros(len(words), dtype=bool)
        is_evidence = np.zeros(len(self._index), dtype=bool)
        for grams, _ in self._evidence(leaked):
            is_evidence[grams] = True
        letters = np.zeros(len(words.letters), dtype=bool)
        for matches in output.matches:
            starts = matches.positions[is_evidence[matches.grams]]
            for offset in range(GRAM_LETTERS if len(starts) else 0):
                letters[starts + offset] = True
        for index, start in short.items():
            if leaked[index]:
                letters[start : start + len(self._page.letters[index])] = True
        return np.logical_or.reduceat(letters, np.concatenate([[0], words.ends[:-1]]))

    def _evidence(self, chosen: Flags) -> Iterator[tuple[Indexes, Indexes]]:
        """Batch by batch, the grams of the `chosen` blocks that the gold lacks, with the blocks."""
        for batch in self._index.batches() if chosen.any() else ():
            blocks = self._index.blocks(batch)
            telling = chosen[blocks] & self._not_in_gold[batch]
            yield self._index.grams(batch)[telling], blocks[telling]

    def _evidence_by_block(self, chosen: Flags) -> tuple[NDArray[np.uint32], list[int]]:
        """The same grams in the order of their blocks, and the bounds between blocks."""
        sizes = self._index.per_block(self._not_in_gold) * chosen
        free, by_block = np.cumsum(sizes) - sizes, np.empty(sizes.sum(), np.uint32)
        for grams, blocks in self._evidence(chosen):
            order = np.argsort(blocks)
            blocks = blocks[order]
            earlier = np.arange(len(blocks)) - np.searchsorted(blocks, blocks)
            by_block[free[blocks] + earlier] = grams[order]
            free += np.bincount(blocks, minlength=len(free))
        return by_block, [0, *np.cumsum(sizes[chosen]).tolist()]
