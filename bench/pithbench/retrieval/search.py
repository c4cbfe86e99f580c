"""The part of retrieval that looks at a whole corpus: index an extractor's chunks, and search."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pithbench.retrieval.index import ChunkIndex, indexed, terms
from pithbench.retrieval.page import ChunkRecord
from pithbench.retrieval.queries import Queries
from pithbench.score.text import tokens
from pithbench.storage.scratch import filling

#: "lost": no output has the answer. "missed": one has it, but the search did not bring it up.
Fate = Literal["found", "lost", "missed"]


@dataclass(frozen=True)
class Outcome:
    """Of one query. `judged` counts the retrieved words of pages with gold."""

    query: int
    fate: Fate
    leaked: int
    judged: int


class Search:
    """Takes each page's id, the answers that the page holds, and the chunks of its output.

    `homes` gives, for each query whose answer is in a page, the id of the page that it is counted
    on. Pages are indexed in the order of their ids, so a corpus's own order changes nothing.
    """

    def __init__(
        self, queries: Queries, pages: Iterable[tuple[str, Sequence[int], Sequence[ChunkRecord]]]
    ) -> None:
        self.homes: dict[int, str] = {}
        self._queries = queries
        self._kept: set[int] = set()
        with filling(self, "the chunks to search") as self._database:
            self._database.execute("CREATE TABLE chunks (page, words, leaked, answers, terms)")
            self._database.execute("CREATE INDEX by_page ON chunks (page)")
            for page_id, answers, chunks in pages:
                for number in answers:
                    self.homes[number] = min(self.homes.get(number, page_id), page_id)
                self._kept.update(*(chunk.answers for chunk in chunks))
                page = page_id.encode(errors="surrogatepass")
                self._database.executemany(
                    "INSERT INTO chunks VALUES (?, ?, ?, ?, ?)",
                    [(page, c.words, c.leaked, json.dumps(c.answers), c.terms) for c in chunks],
                )

    def outcomes(self) -> Iterator[Outcome]:
        """For each query of `homes`, in order."""
        if not self.homes:
            return
        chunks = self._database.execute("SELECT rowid, terms FROM chunks ORDER BY page, rowid")
        with indexed(chunks) as index:
            for number in sorted(self.homes):
                fate: Fate = "missed" if number in self._kept else "lost"
                leaked = judged = 0
                for words, boilerplate, answers in self._retrieved(index, number):
                    if number in json.loads(answers):
                        fate = "found"
                    if boilerplate is not None:
                        leaked, judged = leaked + boilerplate, judged + words
                yield Outcome(number, fate, leaked, judged)

    def _retrieved(self, index: ChunkIndex, number: int) -> Iterator[tuple[int, int | None, str]]:
        """The best chunks, up to the first that does not fit the budget."""
        left = self._queries.budget_words
        for row in index.ranked(terms(tokens(self._queries.items[number].question))):
            lookup = "SELECT words, leaked, answers FROM chunks WHERE rowid = ?"
            chunk = self._database.execute(lookup, [row]).fetchone()
            left -= chunk[0]
            if left < 0:
                return
            yield chunk
