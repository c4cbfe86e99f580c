"""The part of retrieval that looks at one page. It runs where the page is scored."""

from typing import NamedTuple

from pithbench.retrieval.answers import answer_words, without_numbering
from pithbench.retrieval.chunks import cut
from pithbench.retrieval.index import terms
from pithbench.retrieval.queries import Queries
from pithbench.score import Labels, source_blocks
from pithbench.score.text import tokens
from pithbench.score.words import Words


class ChunkRecord(NamedTuple):
    """`leaked` is None where the page has no gold."""

    terms: str
    words: int
    leaked: int | None
    answers: list[int]


class PageChunker:
    """`answers` are the numbers of those that the page holds. No output gets credit for others."""

    def __init__(self, queries: Queries, labels: Labels, html: str) -> None:
        # Derived labels cover all of the page's words, so it need not be parsed again.
        blocks = labels.blocks if labels.judge and not labels.gold.blocks else source_blocks(html)
        source = answer_words("\n".join(block.text for block in blocks))
        gold = answer_words(labels.gold.text or "")
        self.answers = sorted(queries.finder.held_by(source) | queries.finder.held_by(gold))
        self._letters = {number: queries.finder.letters[number] for number in self.answers}
        self._size = queries.chunk_words
        self._judge = labels.judge
        self._vocabulary = {*source, *gold} if labels.judge else set()

    def chunks(self, output: str) -> list[ChunkRecord]:
        """`output` is plain text, or Markdown as it is rendered."""
        text = without_numbering(output)
        return [
            ChunkRecord(
                terms(chunk.words),
                len(chunk.words),
                chunk.leaked if self._judge else None,
                sorted(chunk.answers),
            )
            for chunk in cut(text, self._size, self._letters, self._leaked(text))
        ]

    def _leaked(self, text: str) -> list[bool]:
        """A word that the page lacks counts as boilerplate, or padding would dilute a leak."""
        if not self._judge:
            return []
        flags = self._judge.judge(Words(text)).leaked_words.tolist()
        pairs = zip(flags, tokens(text), strict=True)
        return [flag or word not in self._vocabulary for flag, word in pairs]
