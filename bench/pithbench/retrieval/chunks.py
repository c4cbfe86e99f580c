"""Cut an output into the chunks that are indexed."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pithbench.retrieval.answers import Haystack
from pithbench.score.text import tokens

_SENTENCE_END = re.compile(r"\n|(?<=[.!?])\s|(?<=[。！？।؟])")


@dataclass
class Chunk:
    """`leaked` counts its words of boilerplate. `answers` are the numbers of those it holds."""

    words: list[str] = field(default_factory=list)
    leaked: int = 0
    answers: set[int] = field(default_factory=set)


def cut(
    text: str, size: int, answers: Mapping[int, str], leaked: Sequence[bool] = ()
) -> list[Chunk]:
    """Whole sentences, up to `size` words a chunk. `leaked` has a flag for each word of `text`.

    A sentence that the output repeats is taken once, so repeating text changes nothing. An answer,
    given by its letters, belongs to the chunk that has its middle, so no cut loses one.
    """
    chunks: list[Chunk] = []
    chunk_of_sentence: dict[tuple[str, ...], Chunk] = {}
    words: list[str] = []
    chunk_of_word: list[Chunk] = []
    for sentence in _sentences(text, size):
        if sentence not in chunk_of_sentence:
            if not chunks or len(chunks[-1].words) + len(sentence) > size:
                chunks.append(Chunk())
            chunk_of_sentence[sentence] = chunks[-1]
            chunks[-1].words += sentence
            chunks[-1].leaked += sum(leaked[len(words) : len(words) + len(sentence)])
        words += sentence
        chunk_of_word += [chunk_of_sentence[sentence]] * len(sentence)
    if answers:
        haystack = Haystack(words)
        for number, letters in answers.items():
            for middle in haystack.middles(letters):
                chunk_of_word[bisect_right(haystack.word_ends, middle)].answers.add(number)
    return chunks


def _sentences(text: str, longest: int) -> Iterator[tuple[str, ...]]:
    for words in map(tokens, _SENTENCE_END.split(text)):
        for start in range(0, len(words), longest):
            yield tuple(words[start : start + longest])
