"""What a block's characters say, in any script."""

import numpy as np

from ..arrays import Array, ratio
from .hashing import (
    COLON,
    COMMA,
    DIGIT,
    KINDS,
    LOWER,
    MONEY,
    OTHER,
    STOP,
    UPPER,
    WIDE,
    character_kinds,
)

# A character of Chinese, Japanese or Korean says about as much as three letters.
_WIDE_SIZE = 3


def text_features(texts: list[str]) -> dict[str, Array]:
    lengths = np.array(list(map(len, texts)))
    ends = np.cumsum(lengths)
    kinds = character_kinds("".join(texts))
    cells = np.repeat(np.arange(len(texts)) * len(KINDS), lengths) + kinds
    counts = np.bincount(cells, minlength=len(texts) * len(KINDS)).reshape(len(texts), -1).T
    size = lengths + (_WIDE_SIZE - 1) * counts[WIDE]
    first, last = kinds[ends - lengths], kinds[ends - 1]
    numbers: dict[str, int] = {}
    same = np.array([numbers.setdefault(text, index) for index, text in enumerate(texts)])
    return {
        "length": size,
        "share of capitals": ratio(counts[UPPER], size),
        "share of digits": ratio(counts[DIGIT], size),
        "share of symbols": ratio(counts[OTHER], size),
        "share of commas": ratio(counts[COMMA], size),
        "sentence ends": counts[STOP],
        "share of sentence ends": ratio(counts[STOP], size),
        "colons": counts[COLON],
        "currency signs": counts[MONEY],
        "starts with a letter": (first == LOWER) | (first == UPPER) | (first == WIDE),
        "ends a sentence": last == STOP,
        "ends with a colon": last == COLON,
        "ends with a symbol": last == OTHER,
        "ends with an ellipsis": np.array([t.endswith(("...", "…", "…]", "...]")) for t in texts]),
        "has a copyright sign": np.array(["©" in text for text in texts]),
        "copies on the page": np.bincount(same)[same],
        "blocks since its first copy": np.arange(len(texts)) - same,
    }
