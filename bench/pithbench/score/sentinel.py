"""Exact block labels: on a sentinel page, a word's prefix names its block."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from pithbench.score.blocks import KEPT_SHARE, Label, LabelledBlock, Verdict, labelled_place
from pithbench.score.places import BODY
from pithbench.score.source import SourceBlock
from pithbench.score.text import tokens
from pithbench.score.words import Words
from pithbench_corpora.page import SentinelBlock


class SentinelJudge:
    """One word of a boilerplate block is a leak. An article block needs half of its words."""

    def __init__(self, sentinels: Sequence[SentinelBlock], source: Sequence[SourceBlock]) -> None:
        self._by_prefix = {block.prefix: index for index, block in enumerate(sentinels)}
        self._prefix = re.compile("|".join(map(re.escape, self._by_prefix)))
        self._bags = [
            Counter(word for word in tokens(block.text) if word.startswith(block.prefix))
            for block in sentinels
        ]
        places: dict[int, str] = {}
        self._source_labels: list[Label | None] = []
        for run in source:
            labels = set()
            for _, index, _ in self._find(tokens(run.text)):
                places.setdefault(index, run.place)
                labels.add(sentinels[index].label)
            self._source_labels.append(
                "undecided" if len(labels) > 1 else min(labels, default=None)
            )
        self.blocks = [
            LabelledBlock(
                id=block.name,
                label=block.label,
                place=labelled_place(places.get(index, BODY), block.label),
                text=block.text,
                words=self._bags[index].total(),
            )
            for index, block in enumerate(sentinels)
        ]

    def source_labels(self) -> list[Label | None]:
        return self._source_labels

    def prefixed(self, words: Sequence[str]) -> list[str]:
        """The words that are scored, parted again where an extractor ran them together."""
        return [word for _, _, word in self._find(words)]

    def judge(self, words: Words) -> Verdict:
        found: list[Counter[str]] = [Counter() for _ in self.blocks]
        kept, leaked_words = set(), np.zeros(len(words), dtype=bool)
        for position, index, word in self._find(tokens(words.text)):
            found[index][word] += 1
            if self.blocks[index].label == "boilerplate":
                leaked_words[position] = True
                kept.add(index)
        for index, bag in enumerate(self._bags):
            if found[index] and (found[index] & bag).total() >= KEPT_SHARE * bag.total():
                kept.add(index)
        return Verdict(kept, leaked_words)

    def _find(self, words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """Each prefixed word, after its position in `words` and the index of its block."""
        for position, word in enumerate(words):
            matches = list(self._prefix.finditer(word))
            ends = [*(match.start() for match in matches[1:]), len(word)]
            for match, end in zip(matches, ends, strict=False):
                index = self._by_prefix[match[0]]
                yield position, index, self._trim(word[match.start() : end], index)

    def _trim(self, word: str, index: int) -> str:
        """`word` without any bare stop word that was run into its end."""
        bag = self._bags[index]
        if word in bag:
            return word
        return max(filter(word.startswith, bag), key=len, default=word)
