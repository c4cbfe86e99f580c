"""What counts as a word, and when two texts are the same."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator

import regex

_UNSPACED_SCRIPTS = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"]
_IN_THOSE_SCRIPTS = "".join(rf"\p{{Script={script}}}" for script in _UNSPACED_SCRIPTS)
UNSPACED_PATTERN = rf"[[{_IN_THOSE_SCRIPTS}ー]&&[\p{{L}}\p{{Nl}}]]"
_LETTER = rf"[[\p{{L}}\p{{N}}_]--{UNSPACED_PATTERN}]"
# The page explorer uses this too, so it must also be valid in JavaScript, with the flag v.
WORD_PATTERN = rf"{_LETTER}[{_LETTER}\p{{M}}]*|{UNSPACED_PATTERN}\p{{M}}*"
_WORD = regex.compile(WORD_PATTERN, regex.V1)
# Soft hyphens and joiners are invisible, and some extractors drop them.
_INVISIBLE = re.compile("[\u00ad\u200c\u200d\u2060]")
# Wide enough to hold every combining mark and every script without spaces.
_BEYOND_PLAIN = re.compile(
    "[\\u0300-\\u036f\\u0483-\\u0489\\u0591-\\u1dff\\u20d0-\\u20ff\\u2cef-\\U0001efff\\U00020000-\\U0010ffff]"
)
_NON_ASCII_BREAK = re.compile(r"[^\x00-\x7f](?<!\w)")
_ASCII_BREAKS = re.sub(rb"[^\w\x80-\xff]", b" ", bytes(range(256)))
_ASCII = bytes(range(128))
_ASCII_NON_LETTERS = re.sub(rb"\w", b"", _ASCII)
_DIGEST_BYTES = 8
PIECE_CHARACTERS = 1 << 16
# Arrays as long as a text are worked on this many items at a time, to bound memory.
BATCH = 1 << 15
_PIECE_END = re.compile(r"[ \n。]|\Z")


def tokens(text: str) -> list[str]:
    """The words of `text`, NFKC-normalised and case-folded.

    Combining marks stay in their word. In a script without spaces, each character is a word.
    """
    if text.isascii():
        return plain_words(text.lower())
    text = _INVISIBLE.sub("", text) if _INVISIBLE.search(non_ascii(text)) else text
    text = unicodedata.normalize("NFKC", text).casefold()
    return _WORD.findall(text) if _BEYOND_PLAIN.search(non_ascii(text)) else plain_words(text)


def non_ascii(text: str) -> str:
    """Its other characters. In most texts these are few, and far quicker to search."""
    return (
        text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass")
    )


def has_plain_tokens(text: str) -> bool:
    """Whether its `tokens` are surely the `plain_words` of its lower case."""
    others = non_ascii(text)
    if _BEYOND_PLAIN.search(others + unicodedata.normalize("NFKC", others).casefold()):
        return False
    # Without combining marks, each character acts alone. Only a sigma differs at a word's end.
    sample = "".join(f"a{other}a a{other} " for other in set(others))
    return tokens(sample) == plain_words(sample.lower())


def pieces(text: str) -> Iterable[str]:
    """A long text in parts that cut no word, so that its words are never all in memory."""
    return (text,) if len(text) <= PIECE_CHARACTERS else _long_pieces(text)


def _long_pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        cut = _PIECE_END.search(text, start + PIECE_CHARACTERS)
        stop = cut.start() if cut else len(text)
        yield text[start:stop]
        start = stop


def collapsed(text: str) -> str:
    """With each run of whitespace as one space, and none at the ends."""
    if len(text) <= PIECE_CHARACTERS:
        return " ".join(text.split())
    # The added letter keeps a space at either end of a piece.
    parts = (" ".join(f"x{piece}x".split())[1:-1] for piece in pieces(text))
    return re.sub("  +", " ", "".join(parts)).strip()


def letters_of(text: str) -> str:
    """Its words run together: what is left of a text when spacing and punctuation are not."""
    if text.isascii():
        return text.encode().lower().translate(None, _ASCII_NON_LETTERS).decode()
    return "".join(["".join(tokens(piece)) for piece in pieces(text)])


def word_starts(text: str) -> tuple[list[str], list[int]]:
    """The words as they stand in `text`, case-folded only, and where each starts."""
    words, starts = [], []
    for match in _WORD.finditer(text):
        words.append(match[0].casefold())
        starts.append(match.start())
    return words, starts


def plain_words(text: str) -> list[str]:
    r"""The matches of `\w+`, found several times faster than by that pattern."""
    if not text.isascii():
        text = _NON_ASCII_BREAK.sub(" ", text)
    return text.encode().translate(_ASCII_BREAKS).decode().split()


def text_digest(text: str) -> str:
    """A short fingerprint that is equal for texts that differ only in whitespace."""
    digest = hashlib.blake2b(digest_size=_DIGEST_BYTES)
    for piece in pieces(text):
        digest.update("".join(piece.replace(" ", "").split()).encode("utf-8", "surrogatepass"))
    return digest.hexdigest()
