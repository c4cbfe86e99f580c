"""A BM25 index of one extractor's chunks. It is on disk, so that memory stays flat."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from tempfile import TemporaryDirectory
from typing import cast

import regex
import tantivy

from pithbench.score.text import UNSPACED_PATTERN

_WRITER_BYTES = 256_000_000
_FIRST_HITS = 16
_UNSPACED = regex.compile(UNSPACED_PATTERN, regex.V1)
_HANGUL = regex.compile(r"\p{Hangul}")


def terms(words: Sequence[str]) -> str:
    """What is indexed or searched for: the words, and pairs of characters where words are unmarked.

    In a script without spaces each character is a word, and says little alone. A Korean word
    carries its particles, so it too is matched by its pairs.
    """
    joined = " ".join(words)
    if joined.isascii():
        return joined
    pairs = []
    if _UNSPACED.search(joined):
        pairs += [a + b for a, b in pairwise(words) if _UNSPACED.match(a) and _UNSPACED.match(b)]
    if _HANGUL.search(joined):
        korean = (word for word in words if len(word) > 2 and _HANGUL.search(word))
        pairs += [a + b for word in korean for a, b in pairwise(word)]
    return " ".join([joined, *pairs])


class ChunkIndex:
    def __init__(self, index: tantivy.Index) -> None:
        self._schema = index.schema
        self._searcher = index.searcher()

    def ranked(self, wanted: str) -> Iterator[int]:
        """The numbers of the chunks that have any of the `wanted` terms, best first."""
        clauses = [
            (tantivy.Occur.Should, tantivy.Query.term_query(self._schema, "terms", term, "freq"))
            for term in sorted(set(wanted.split()))
        ]
        query, given, limit = tantivy.Query.boolean_query(clauses), 0, _FIRST_HITS
        while True:
            hits = self._searcher.search(query, limit, count=False, offset=given).hits
            addresses = [address for _, address in hits]
            yield from cast(list[int], self._searcher.fast_field_values("number", addresses))
            if len(hits) < limit:
                return
            given, limit = given + limit, 4 * limit


@contextmanager
def indexed(chunks: Iterable[tuple[int, str]]) -> Iterator[ChunkIndex]:
    """Index each chunk's number and terms. Of two that score the same, the earlier ranks first."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    builder.add_unsigned_field("number", fast=True)
    with TemporaryDirectory(prefix="pithbench-index-") as folder:
        index = tantivy.Index(builder.build(), folder)
        index.config_reader(reload_policy="manual")
        # With more threads, the order of the chunks would change from run to run.
        writer = index.writer(_WRITER_BYTES, num_threads=1)
        for number, text in chunks:
            document = tantivy.Document(terms=text)
            document.add_unsigned("number", number)
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        yield ChunkIndex(index)
