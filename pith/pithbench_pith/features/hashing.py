"""The words of many short texts as numbers, the same on every machine."""

import unicodedata
from functools import cache

import numpy as np

from ..arrays import Array, ranges

KINDS = range(10)
OTHER, LOWER, UPPER, DIGIT, SPACE, STOP, COMMA, COLON, MONEY, WIDE = KINDS

_BY_CATEGORY = {
    "Ll": LOWER, "Lo": LOWER, "Mn": LOWER, "Mc": LOWER, "Lu": UPPER, "Nd": DIGIT, "Zs": SPACE,
    "Sc": MONEY,
}  # fmt: skip
_PUNCTUATION = {STOP: ".!?。！？।؟۔։።", COMMA: ",;，、；،؛", COLON: ":："}
# Kana, Han and Hangul.
_WIDE_RANGES = ((0x3040, 0xA000), (0xAC00, 0xD7B0))
_LAST_CODE = 0xFFFF
_BASE = np.uint64(0x9E3779B97F4A7C15)
_POWERS = np.cumprod(np.full(32, _BASE))


@cache
def _tables() -> tuple[Array, Array]:
    """Each character's kind, and its code in lower case. All digits are alike."""
    characters = list(map(chr, range(_LAST_CODE + 1)))
    categories = map(unicodedata.category, characters)
    kinds = np.array([_BY_CATEGORY.get(category, OTHER) for category in categories], np.uint8)
    for start, end in _WIDE_RANGES:
        kinds[start:end] = WIDE
    for kind, marks in _PUNCTUATION.items():
        kinds[list(map(ord, marks))] = kind
    folded = np.arange(len(kinds), dtype=np.uint64)
    capitals = np.flatnonzero(kinds == UPPER)
    folded[capitals] = [ord(characters[code].lower()[0]) for code in capitals]
    folded[kinds == DIGIT] = ord("0")
    return kinds, folded


def character_kinds(text: str) -> Array:
    return _tables()[0].take(_codes(text), mode="clip")


def hashed_words(texts: list[str], *, digits: bool) -> tuple[Array, Array]:
    """Each word's hash, and the number of its text. "postBody" is two words, as is "本文"."""
    codes = _codes(f" {' '.join(texts)} ")
    kinds = _tables()[0].take(codes, mode="clip")
    is_letter = (kinds == LOWER) | (kinds == UPPER)
    goes_on = (is_letter[:-1] & (kinds[1:] == LOWER)) | ((kinds[:-1] == UPPER) & is_letter[1:])
    if digits:
        is_letter |= (kinds == DIGIT) | (kinds == MONEY)
        goes_on |= (kinds[:-1] == DIGIT) & (kinds[1:] == DIGIT)
    is_letter |= kinds == WIDE
    starts = np.flatnonzero(is_letter[1:] & ~goes_on) + 1
    lengths = np.flatnonzero(is_letter[:-1] & ~goes_on) + 1 - starts
    lengths = lengths.clip(max=len(_POWERS))
    places = ranges(starts, lengths)
    letters = _tables()[1].take(codes[places], mode="clip")
    terms = letters * _POWERS[places - np.repeat(starts, lengths)]
    ends = np.cumsum(np.fromiter(map(len, texts), int) + 1)
    return _mixed(np.add.reduceat(terms, np.cumsum(lengths) - lengths)), np.searchsorted(
        ends, starts
    )


def with_pairs(hashes: Array, rows: Array) -> tuple[Array, Array]:
    """Add each two words in a row. The result is in order of the texts, and without repeats."""
    paired = rows[1:] == rows[:-1]
    pairs = _mixed((hashes[:-1][paired] * 31 + hashes[1:][paired]).astype(np.uint64))
    keys = np.sort(np.concatenate([rows << 32 | hashes, rows[1:][paired] << 32 | pairs]))
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return keys & 0xFFFFFFFF, keys >> 32


def _codes(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _mixed(values: Array) -> Array:
    """32 bits, each of which depends on all of the value's."""
    mixed: Array = (((values ^ values >> np.uint64(29)) * _BASE) >> np.uint64(32)).astype(np.int64)
    return mixed
