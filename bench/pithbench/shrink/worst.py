"""Where a page has gold, the gold says which fault is worth keeping."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pithbench.score import label_page, score_output, source_blocks
from pithbench.score.text import letters_of
from pithbench.shrink.condition import ARTICLE_LETTERS, ARTICLE_PASSAGES, WITNESS_CHARS, Extraction
from pithbench_corpora import Gold


class Fault(NamedTuple):
    """`kind` is `leak`, `loss`, `output` for a stretch of it, or the kind of a broken unit."""

    text: str
    kind: str
    words: int = 0

    @property
    def leaks(self) -> bool:
        return self.kind == "leak"


def can_judge(gold: Gold) -> bool:
    return gold.has_text or bool(gold.with_snippets or gold.without_snippets)


def worst_fault(html: str, gold: Gold, replies: Sequence[Extraction]) -> Fault | None:
    """The largest leak or loss. Of two extractors, only one may have it."""
    outputs = [letters_of(reply.text) for reply in replies]
    article = letters_of(" ".join([gold.text or gold.markdown or "", *gold.with_snippets]))
    for words, passage, leaks in sorted(_faults(html, gold, replies), key=lambda fault: -fault[0]):
        for text in _witnesses(passage):
            wanted = letters_of(text)
            wrong = sum((wanted in output) == leaks for output in outputs)
            if wanted and wrong == 1 and not (leaks and wanted in article):
                return Fault(text, "leak" if leaks else "loss", words)
    return None


def missed_article(html: str, gold: Gold, kept: Sequence[str]) -> tuple[str, ...]:
    """If what was `kept` is no article, the page would shrink to one that has none."""
    blocks = label_page(gold, html).blocks
    article = [letters_of(block.text) for block in blocks if block.label == "article"]
    if any(passage in block for passage in kept for block in article):
        return ()
    longest = sorted(article, key=len)[-ARTICLE_PASSAGES:]
    return tuple(block[:ARTICLE_LETTERS] for block in longest)


def _faults(
    html: str, gold: Gold, replies: Sequence[Extraction]
) -> Iterator[tuple[int, str, bool]]:
    """Size, text and kind of each block that went wrong, then of each snippet that may have."""
    labels = label_page(gold, html)
    for reply in replies:
        score = score_output(labels, reply.text)
        wrong = {*score.leaked, *score.lost}
        for block in labels.blocks:
            if block.id in wrong:
                yield block.words, block.text, block.label == "boilerplate"
    page = letters_of(" ".join(block.text for block in source_blocks(html)))
    for snippets, leaks in ((gold.with_snippets, False), (gold.without_snippets, True)):
        for snippet in sorted(snippets, key=len, reverse=True):
            if letters_of(snippet) in page:
                yield 0, snippet, leaks


def _witnesses(passage: str) -> list[str]:
    """A block may be kept in part, so any short stretch of it can stand for it."""
    lines = sorted(passage.split("\n"), key=len, reverse=True)
    return [stretch for line in lines for stretch in textwrap.wrap(line, WITNESS_CHARS)]
