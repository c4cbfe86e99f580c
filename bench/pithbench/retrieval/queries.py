"""A user's questions with their answers, and the settings of the search for them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path

from pithbench.errors import InputError
from pithbench.retrieval.answers import AnswerFinder, answer_words
from pithbench.score.text import collapsed, tokens

CHUNK_WORDS = 200
BUDGET_WORDS = 1000
MAX_QUERIES = 200_000
MAX_CHARACTERS = 20_000
SHOWN_CHARACTERS = 70


@dataclass(frozen=True, order=True)
class Query:
    question: str
    answer: str

    @property
    def short_question(self) -> str:
        """Cut by characters, since a question in Chinese has no spaces."""
        line = collapsed(self.question)
        return line[:SHOWN_CHARACTERS] + "…" * (len(line) > SHOWN_CHARACTERS)


@dataclass(frozen=True)
class Queries:
    """`items` are sorted, so a query's number does not depend on the order of its file.

    `source` is that file as the user named it, and `path` where it is.
    """

    items: tuple[Query, ...]
    source: str = ""
    path: str = ""
    chunk_words: int = CHUNK_WORDS
    budget_words: int = BUDGET_WORDS

    def __post_init__(self) -> None:
        if self.chunk_words < 1:
            raise InputError(f"--chunk-words must be at least 1, not {self.chunk_words}")
        if self.budget_words < self.chunk_words:
            raise InputError(
                f"a budget of {self.budget_words} words cannot hold a chunk of {self.chunk_words}; "
                "raise --budget-words, or lower --chunk-words"
            )

    @cached_property
    def signature(self) -> str:
        """Letter case and punctuation change no result, and so no signature."""
        words = json.dumps(list(map(_words, self.items)))
        digest = sha256(words.encode()).hexdigest()[:8]
        return f"bm25|chunk:{self.chunk_words}|budget:{self.budget_words}|queries:{digest}"

    @cached_property
    def finder(self) -> AnswerFinder:
        return _finder(tuple(query.answer for query in self.items))


# On a cluster, a process that scores is sent the queries anew with each batch of pages.
_finder = lru_cache(maxsize=1)(AnswerFinder)


def in_order(queries: Iterable[Query]) -> tuple[Query, ...]:
    """A query that stands twice counts once."""
    by_words = {_words(query): query for query in sorted(queries)}
    return tuple(by_words[words] for words in sorted(by_words))


def read_queries(path: Path) -> tuple[Query, ...]:
    if found := in_order(_rows(path)):
        return found
    raise InputError(f"{path} holds no queries; give each row a question and an answer")


def _rows(path: Path) -> Iterator[Query]:
    from pithbench_corpora import read_rows  # Slow to load, and no child that scores needs it.

    for count, (where, row) in enumerate(read_rows(path, ("question", "answer")), 1):
        if count > MAX_QUERIES:
            raise InputError(f"{path} has more than {MAX_QUERIES:,} queries; take a sample")
        if any(value is not None for value in row.values()):
            yield Query(*(_text(row[name], name, where) for name in ("question", "answer")))


def _text(value: object, name: str, where: str) -> str:
    if isinstance(value, list) and len(value) == 1:
        (value,) = value
    if isinstance(value, list | dict | bool):
        raise InputError(f"{where}: the {name} must be one passage of text")
    text = "" if value is None else str(value).encode(errors="replace").decode()
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{where}: the {name} has more than {MAX_CHARACTERS:,} characters")
    if not tokens(text):
        raise InputError(f"{where} has no {name}; write one, or delete the row")
    return "\n".join(filter(None, map(collapsed, text.splitlines())))


def _words(query: Query) -> tuple[str, str]:
    return " ".join(tokens(query.question)), " ".join(answer_words(query.answer))
