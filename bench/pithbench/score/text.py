"""What counts as a word, and when two texts are the same."""

import hashlib
import re
import unicodedata

import regex

_UNSPACED_SCRIPTS = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"]
_IN_THOSE_SCRIPTS = "".join(rf"\p{{Script={script}}}" for script in _UNSPACED_SCRIPTS)
_UNSPACED = rf"[[{_IN_THOSE_SCRIPTS}ー]&&[\p{{L}}\p{{Nl}}]]"
_LETTER = rf"[[\p{{L}}\p{{N}}_]--{_UNSPACED}]"
# The page explorer uses this too, so it must also be valid in JavaScript, with the flag v.
WORD_PATTERN = rf"{_LETTER}[{_LETTER}\p{{M}}]*|{_UNSPACED}\p{{M}}*"
_WORD = regex.compile(WORD_PATTERN, regex.V1)
# Soft hyphens and joiners are invisible, and some extractors drop them.
_INVISIBLE = re.compile("[\u00ad\u200c\u200d\u2060]")
_DIGEST_BYTES = 8


def tokens(text: str) -> list[str]:
    """The words of `text`, NFKC-normalised and case-folded.

    Combining marks stay in their word. In a script without spaces, each character is a word.
    """
    words = []
    for piece in unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold().split():
        # Most pieces are one plain word, and this test is far cheaper than the pattern.
        if piece.isascii() and piece.isalnum():
            words.append(piece)
        else:
            words += _WORD.findall(piece)
    return words


def text_digest(text: str) -> str:
    """A short fingerprint that is equal for texts that differ only in whitespace."""
    dense = "".join(text.split()).encode("utf-8", "surrogatepass")
    return hashlib.blake2b(dense, digest_size=_DIGEST_BYTES).hexdigest()
