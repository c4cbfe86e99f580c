"""A text's words in a compact form: a list of strings takes ten times the text's own memory."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pithbench.score.overlap import bag_of, hashes_of
from pithbench.score.text import letters_of, non_ascii, pieces, tokens

# A kana, Han or Hangul character says about as much as three letters, so it is written thrice.
_DENSE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]")


class Words:
    """`letters` are the words run together, and `ends` tells where in them each word ends."""

    def __init__(self, text: str) -> None:
        self.text = text
        letters, lengths, hashes = [], [], []
        for words in map(tokens, pieces(text)):
            hashes.append(hashes_of(words))
            joined, widths = _widened(words)
            letters.append(joined)
            lengths.append(widths)
        self.letters = "".join(letters)
        self.ends = np.concatenate(lengths).cumsum(dtype=np.int32)
        self.bag = bag_of(hashes)

    def __len__(self) -> int:
        return len(self.ends)


def letters_and_count(text: str) -> tuple[str, int]:
    """The `letters` of a text's `Words`, and their number, at less cost."""
    letters, count = [], 0
    for piece in pieces(text):
        words = tokens(piece)
        letters.append(widen("".join(words)))
        count += len(words)
    return "".join(letters), count


def letters_by_line(text: str) -> list[str]:
    return [widen(letters_of(line)) for line in text.split("\n")]


def widen(letters: str) -> str:
    return letters if letters.isascii() else _DENSE.sub(r"\g<0>\g<0>\g<0>", letters)


def _widened(words: Sequence[str]) -> tuple[str, NDArray[np.int32]]:
    letters = "".join(words)
    if _DENSE.search(non_ascii(letters)):
        words = widen(" ".join(words)).split()
        letters = "".join(words)
    return letters, np.fromiter(map(len, words), np.int32, len(words))
