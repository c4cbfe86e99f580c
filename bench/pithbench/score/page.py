"""Label a page once, then score each output against those labels."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from pithbench.score.blocks import Judge, LabelledBlock
from pithbench.score.derived import DerivedJudge
from pithbench.score.metrics import CHUNK_WORDS, page_f1
from pithbench.score.overlap import Bag, overlap, shingle_bag, snippet_counts, wcxb_bag, word_bag
from pithbench.score.sentinel import SentinelJudge
from pithbench.score.sequence import edit_counts, rouge_lsum_counts
from pithbench.score.source import source_blocks
from pithbench.score.text import tokens
from pithbench_corpora.page import Gold

_BYLINE_FILLERS = frozenset(["by", "and"])


@dataclass(frozen=True)
class Labels:
    """All that scoring needs of one page. Without gold text there is no judge and no bag."""

    gold: Gold
    judge: Judge | None = None
    bags: Mapping[str, Bag] = field(default_factory=dict)

    @property
    def blocks(self) -> Sequence[LabelledBlock]:
        return self.judge.blocks if self.judge else ()


@dataclass(frozen=True)
class PageScore:
    """One output's counts, by family of metrics, and the ids of the blocks that it got wrong."""

    counts: dict[str, list[float]]
    leaked: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)


def label_page(gold: Gold, html: str) -> Labels:
    """Do the part of scoring that is the same for every extractor."""
    if gold.text is None:
        return Labels(gold)
    (words, _), source = _worded(gold.text), source_blocks(html)
    judge = SentinelJudge(gold.blocks, source) if gold.blocks else DerivedJudge(words, source)
    return Labels(gold, judge, _bags(judge, gold.text))


def score_output(
    labels: Labels,
    text: str,
    *,
    title: str | None = None,
    author: str | None = None,
    optional: Collection[str] = (),
) -> PageScore:
    """Count all that the page's gold supports. `optional` names the optional metrics wanted."""
    gold, (words, _) = labels.gold, _worded(text)
    counts = _optional_counts(gold, text, title or "", author or "", optional)
    counts["length"] = [len(words)]
    if gold.with_snippets or gold.without_snippets:
        counts["snippet"] = snippet_counts(gold, text)
    if labels.judge is None:
        return PageScore(counts)
    for family, bag in _bags(labels.judge, text).items():
        counts[family] = overlap(labels.bags[family], bag)

    verdict = labels.judge.judge(words)
    leaked, lost = [], []
    for index, block in enumerate(labels.blocks):
        if block.label == "boilerplate" and index in verdict.kept:
            leaked.append(block.id)
        elif block.label == "article" and index not in verdict.kept:
            lost.append(block.id)
    blocks = Counter(block.label for block in labels.blocks)
    article = blocks["article"]
    counts["block"] = [article - len(lost), article, len(leaked), blocks["boilerplate"]]
    counts["chunk"] = [
        len({position // CHUNK_WORDS for position in verdict.leaked_words}),
        math.ceil(len(words) / CHUNK_WORDS),
    ]
    counts["unjudged"] = [
        sum(block.words for block in labels.blocks if block.label == "undecided"),
        sum(block.words for block in labels.blocks),
    ]
    return PageScore(counts, leaked, lost)


def word_f1(a: str, b: str) -> float:
    """How alike two texts are as bags of words: 1 if both are empty."""
    return page_f1(overlap(_worded(a)[1], _worded(b)[1]))[0]


@lru_cache(maxsize=32)  # Each of a page's outputs is compared with all the others.
def _worded(text: str) -> tuple[Sequence[str], Bag]:
    words = tokens(text)
    return words, word_bag(words)


def _bags(judge: Judge, text: str) -> dict[str, Bag]:
    words, bag = _worded(text)
    if isinstance(judge, SentinelJudge):
        bag = word_bag(judge.prefixed(words))
    return {"word": bag, "shingle": shingle_bag(text), "wcxb": wcxb_bag(text)}


def _optional_counts(
    gold: Gold, text: str, title: str, author: str, wanted: Collection[str]
) -> dict[str, list[float]]:
    counts = {}
    if "rouge-lsum" in wanted and gold.text is not None:
        counts["rouge"] = rouge_lsum_counts(gold.text, text)
    if "edit-similarity" in wanted and gold.text is not None:
        counts["edit"] = edit_counts(gold.text, text)
    if "title-accuracy" in wanted and (true_title := tokens(gold.title or "")):
        counts["title"] = [int(tokens(title) == true_title), 1]
    if "author-accuracy" in wanted and (true_names := _names(gold.author or "")):
        counts["author"] = [int(_names(author) == true_names), 1]
    return counts


def _names(byline: str) -> set[str]:
    return set(tokens(byline)) - _BYLINE_FILLERS
