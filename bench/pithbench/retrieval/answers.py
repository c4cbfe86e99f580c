"""Find queries' answers in a text. As in scoring, only letters and digits are compared."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from pithbench.score.text import tokens

# A shorter answer must be whole words, or "42" would be found in "1420". A longer one need not
# be, because extractors disagree about the spaces between elements.
WHOLE_WORDS_BELOW_LETTERS = 20
_KEY_WORDS = 3
_FOOTNOTE_OR_LIST_NUMBER = re.compile(r"(?m)\[\d{1,3}\]|^[ \t]*\d{1,3}[.)](?=[ \t]+\S)")


def without_numbering(text: str) -> str:
    """Extractors are free to keep or drop these marks, so they are no part of an answer."""
    return _FOOTNOTE_OR_LIST_NUMBER.sub(" ", text)


def answer_words(text: str) -> list[str]:
    return tokens(without_numbering(text))


class Haystack:
    """A text's words, run together."""

    def __init__(self, words: Sequence[str]) -> None:
        self._letters = "".join(words)
        self.word_ends = list(accumulate(map(len, words)))
        self._boundaries = {0, *self.word_ends}

    def middles(self, letters: str) -> Iterator[int]:
        """The position of the middle letter of each occurrence."""
        start = self._letters.find(letters)
        while start >= 0:
            end = start + len(letters)
            found = len(letters) >= WHOLE_WORDS_BELOW_LETTERS or {start, end} <= self._boundaries
            if found:
                yield (start + end) // 2
            start = self._letters.find(letters, end if found else start + 1)


class AnswerFinder:
    """Tells which answers a page holds, without searching it for each of them."""

    def __init__(self, answers: Sequence[str]) -> None:
        worded = [answer_words(answer) for answer in answers]
        self.letters = ["".join(words) for words in worded]
        phrases = [list(_phrases(words, min(len(words), _KEY_WORDS))) for words in worded]
        shared = Counter(phrase for own in phrases for phrase in own)
        # Only a page that has an answer's most unusual phrase is searched for that answer.
        self._by_phrase: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for number, own in enumerate(phrases):
            if own:
                rarest = min(own, key=lambda phrase: (shared[phrase], -len("".join(phrase))))
                self._by_phrase[rarest].append(number)
        self._lengths = set(map(len, self._by_phrase))

    def held_by(self, words: Sequence[str]) -> set[int]:
        """The numbers of the answers that stand in these words."""
        present = {
            phrase
            for length in self._lengths
            for phrase in filter(self._by_phrase.__contains__, _phrases(words, length))
        }
        if not present:
            return set()
        haystack = Haystack(words)
        return {
            number
            for phrase in present
            for number in self._by_phrase[phrase]
            if next(haystack.middles(self.letters[number]), None) is not None
        }


def _phrases(words: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(length)), strict=False)
