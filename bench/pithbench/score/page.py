"""Score one output against the labels of its page."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pithbench.markup.markdown import parse_markdown, text_of
from pithbench.score.aggregates import page_f1
from pithbench.score.blocks import LabelledBlock, Verdict
from pithbench.score.labels import Labels, bags_of
from pithbench.score.metric import Extracted
from pithbench.score.metrics import CHUNK_WORDS, METRICS
from pithbench.score.overlap import Bag, markdown_snippet_counts, overlap, snippet_counts, word_bag
from pithbench.score.structure.reader import read_structure
from pithbench.score.structure.scope import OutputScope
from pithbench.score.structure.teds import teds_counts
from pithbench.score.structure.units import Structure
from pithbench.score.structure.verdict import Fate, judge_structure
from pithbench.score.tokenizer import Tokenizer, token_counts
from pithbench.score.words import Words
from pithbench_corpora.page import Gold

Counts = dict[str, list[float]]


@dataclass(frozen=True)
class PageScore:
    """One output's counts, by family of metrics, and the ids of the blocks that it got wrong.

    `missed` gives the fate of each unit that was not kept, by its index in `Labels.units`.
    `text` is the output as it is rendered, and `bag` holds its words, for `alike`.
    """

    counts: Counts
    leaked: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    missed: Mapping[int, Fate] = field(default_factory=dict)
    bag: Bag = field(default_factory=lambda: word_bag([]), compare=False, repr=False)
    text: str = field(default="", compare=False, repr=False)


def score_output(
    labels: Labels,
    text: str,
    markdown: bool = False,
    *,
    title: str | None = None,
    author: str | None = None,
    date: str | None = None,
    optional: Collection[str] = (),
    tokenizer: Tokenizer | None = None,
) -> PageScore:
    """Count all that the page's gold supports. `optional` names the optional metrics wanted.

    With `markdown`, text metrics see the rendered text, and Markdown past the parser's limits
    raises UnreadablePage. Tokens are counted if there is a `tokenizer`.
    """
    gold, raw = labels.gold, text
    text, found, marked = _read_markdown(labels, raw) if markdown else (raw, Structure(), [])
    words = Words(text)
    counts = _own_counts(gold, Extracted(text, title or "", author or "", date or ""), optional)
    counts["length"] = [len(words)]
    if gold.with_snippets or gold.without_snippets:
        counts["snippet"] = snippet_counts(gold, text, raw if markdown else "")

    bag, verdict = words.bag, Verdict((), np.zeros(0, dtype=bool))
    if labels.judge:
        for family, output_bag in bags_of(labels.judge, words):
            counts[family] = overlap(labels.bags[family], output_bag)
            del output_bag  # Before the next is made.
        verdict = labels.judge.judge(words)
    leaked, lost = _wrong_blocks(labels.blocks, verdict)
    if labels.judge:
        counts |= _block_counts(labels.blocks, verdict, len(leaked), len(lost), len(words))
    rest = labels.formulas.cut_from(text, marked) if labels.formulas else None
    if rest is not None:
        leaked = _excuse_formulas(labels, Words(rest), counts, leaked)
    if tokenizer:
        wasted, total = token_counts(tokenizer, raw, text, verdict.leaked_words)
        counts["tokens"] = [total]
        if labels.blocks:
            counts["boilerplate-tokens"] = [wasted, total]
    if labels.structure is None:
        return PageScore(counts, leaked, lost, bag=bag, text=text)

    structure = judge_structure(labels.structure, found, raw, words, labels.unit_places)
    counts |= structure.counts
    if rest is not None and labels.formulas:
        unasked = labels.formulas.count - sum(u.kind == "formula" for u in labels.structure.units)
        if unasked > labels.structure.unknown_formulas and "structure" in counts:
            lenient = replace(labels.structure, unknown_formulas=unasked)
            again = judge_structure(lenient, found, raw, words, labels.unit_places)
            counts["structure@2"] = again.counts["structure"]
    if gold.markdown_with or gold.markdown_without:
        counts["markdown-snippet"] = markdown_snippet_counts(gold, raw)
    if "table-teds" in optional and labels.structure.tables:
        counts["teds"] = teds_counts(labels.structure.tables, found.tables)
    return PageScore(counts, leaked, lost, structure.missed, bag, text)


def word_f1(a: str, b: str) -> float:
    """How alike two texts are as bags of words: 1 if both are empty."""
    return page_f1(overlap(Words(a).bag, Words(b).bag))[0]


def alike(a: PageScore, b: PageScore) -> float:
    """The `word_f1` of two outputs that this process has scored."""
    return page_f1(overlap(a.bag, b.bag))[0]


def _read_markdown(labels: Labels, markdown: str) -> tuple[str, Structure, list[str]]:
    """An output's text and structure, and, on a page with formulas, what it marks as such."""
    tree = parse_markdown(markdown)
    text = text_of(tree)
    marked = [node.text() for node in tree.css("span.math")] if labels.formulas else []
    if tree.body is None or not labels.units:
        return text, Structure(), marked
    return text, read_structure(tree.body, labels.address, OutputScope(labels.units)), marked


def _excuse_formulas(labels: Labels, rest: Words, counts: Counts, leaked: list[str]) -> list[str]:
    """Add the counts of version 2, in which a formula's words count only where they are right.

    `rest` is the output without its formulas. Returns the blocks that leaked by that version.
    """
    assert labels.judge
    shared, output, gold = counts["word"]
    others_shared, others, _ = overlap(labels.bags["word"], rest.bag)
    if (excused := max(others + shared - others_shared, shared)) < output:
        counts["word@2"] = [shared, excused, gold]
    if leaked or counts["chunk"][0]:
        verdict = labels.judge.judge(rest)
        still = _wrong_blocks(labels.blocks, verdict)[0]
        without = _block_counts(labels.blocks, verdict, len(still), 0, len(rest))
        if without["chunk"][0] < counts["chunk"][0]:
            counts["chunk@2"] = without["chunk"]
        if len(still) < len(leaked):
            counts["block@2"] = [*counts["block"][:2], *without["block"][2:]]
            return still
    return leaked


def _wrong_blocks(blocks: Sequence[LabelledBlock], verdict: Verdict) -> tuple[list[str], list[str]]:
    leaked, lost = [], []
    for index, block in enumerate(blocks):
        if block.label == "boilerplate" and index in verdict.kept:
            leaked.append(block.id)
        elif block.label == "article" and index not in verdict.kept:
            lost.append(block.id)
    return leaked, lost


def _block_counts(
    blocks: Sequence[LabelledBlock], verdict: Verdict, leaked: int, lost: int, words: int
) -> Counts:
    labelled = Counter(block.label for block in blocks)
    return {
        "block": [labelled["article"] - lost, labelled["article"], leaked, labelled["boilerplate"]],
        "chunk": [
            int(np.logical_or.reduceat(verdict.leaked_words, range(0, words, CHUNK_WORDS)).sum())
            if words
            else 0,
            math.ceil(words / CHUNK_WORDS),
        ],
        "unjudged": [
            sum(block.words for block in blocks if block.label == "undecided"),
            sum(block.words for block in blocks),
        ],
    }


def _own_counts(gold: Gold, output: Extracted, wanted: Collection[str]) -> Counts:
    """The counts of the metrics that declare a `count` function."""
    return {
        metric.family: list(counts)
        for metric in METRICS.values()
        if metric.count and (metric.name in wanted or not metric.optional)
        if (counts := metric.count(gold, output)) is not None
    }
