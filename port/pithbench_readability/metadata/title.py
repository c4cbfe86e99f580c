"""The article's title, taken from <title> without the name of the site."""

import re
from functools import lru_cache
from typing import Final

from ..dom.document import Document
from ..dom.jstext import length, normalize, split, trim
from ..dom.source import has_ancestor

_MIN_SIMILARITY: Final = 0.75
_PLAUSIBLE_LENGTHS: Final = range(15, 151)
_MIN_PART_WORDS: Final = 3
_MAX_SITE_NAME_WORDS: Final = 5
_MIN_TRUSTED_WORDS: Final = 5

_MARK: Final = re.compile(r"[|\-\\/>»]")
_SEPARATOR: Final = re.compile(r" [|\-\\/>»] ")
_PATH_SEPARATOR: Final = re.compile(r" [\\/>»] ")
_ASCII_SPACES: Final = re.compile(r"[ \t\n\f\r]+")
_WORD: Final = re.compile(r"\w+", re.ASCII)


def page_title(document: Document) -> str:
    full = title_text(document)
    title = normalize(_shorten(full, document))
    words = _count_words(title)
    if words >= _MIN_TRUSTED_WORDS:
        return title
    # A short result is trusted only where it is a path less one word.
    if _PATH_SEPARATOR.search(full) and words == _count_words(_MARK.sub("", full)) - 1:
        return title
    return full


def repeats(text: str, known: str) -> bool:
    """Whether most of `text`, by length, is made of words of `known`."""
    known_words = _word_set(known)
    words = _WORD.findall(text.lower())
    if not known_words or not words:
        return False
    new = [word for word in words if word not in known_words]
    return 1 - len(" ".join(new)) / len(" ".join(words)) > _MIN_SIMILARITY


@lru_cache(1)  # Every heading of a page is compared with the same title.
def _word_set(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def title_text(document: Document) -> str:
    node = next((one for one in document.tags("title") if not has_ancestor(one, "svg")), None)
    return "" if node is None else trim(_ASCII_SPACES.sub(" ", node.text(deep=False)))


def _shorten(full: str, document: Document) -> str:
    if separators := list(_SEPARATOR.finditer(full)):
        start = full[: separators[-1].start()]
        return start if _count_words(start) >= _MIN_PART_WORDS else _MARK.split(full, 1)[1]
    if ": " in full:
        headings = document.tags("h1") + document.tags("h2")
        return full if any(trim(one.text()) == full for one in headings) else _after_colon(full)
    if length(full) not in _PLAUSIBLE_LENGTHS and len(headings := document.tags("h1")) == 1:
        return headings[0].text()
    return full


def _after_colon(full: str) -> str:
    first, _, rest = full.partition(":")
    last = full.rpartition(":")[2]
    if _count_words(last) < _MIN_PART_WORDS:
        return rest
    return full if _count_words(first) > _MAX_SITE_NAME_WORDS else last


def _count_words(text: str) -> int:
    return len(split(text))
