"""What counts as a word, and when two texts are the same."""

import hashlib
import re
import unicodedata

import regex

_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]"
    r"&&[\p{L}\p{Nl}]]"
)
_LETTER = rf"[[\p{{L}}\p{{N}}_]--{_UNSPACED}]"
_WORD = regex.compile(rf"{_LETTER}[{_LETTER}\p{{M}}]*|{_UNSPACED}\p{{M}}*", regex.V1)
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
