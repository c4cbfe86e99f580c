"""Classes and ids as whole words, where Readability looks for parts of words."""

import re
from collections.abc import Callable
from functools import lru_cache

from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element
from ._prose import plain_length

_CACHE_SIZE = 2048
_MIN_WORD_LENGTH = 3
_MAX_HEADING_LENGTH = 200
_MAX_HEADING_NODES = 12
# Such as "[edit]", beside a heading's words.
_MAX_MARK_LENGTH = 6

_CHUNK = re.compile("[A-Za-z]+")
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NOT_LETTERS = re.compile(r"[\W\d_]+")


@lru_cache(_CACHE_SIZE)
def spaced_words(names: str) -> str:
    """For "postBody has-ads", " post body has ads "."""
    words = []
    for chunk in _CHUNK.findall(names):
        parts = _WORD.findall(chunk)
        # A generated name such as "kAdXq" falls into scraps, which only look like words.
        if len(parts) < _MIN_WORD_LENGTH or len(chunk) >= _MIN_WORD_LENGTH * len(parts):
            words += parts
    return f" {' '.join(words).lower()} "


def word_finder(alternatives: str) -> Callable[[str], str | None]:
    """Make a function that gives the first of the alternatives that is a word of some names."""
    pattern = re.compile(f" ({alternatives}) ")

    @lru_cache(_CACHE_SIZE)
    def find(names: str) -> str | None:
        match = pattern.search(spaced_words(names))
        return match[1] if match else None

    return find


dialog_word = word_finder(
    "cookie[a-z]*|consent|gdpr|ccpa|privacy (?:notice|banner|wall)|modal|dialog|popup"
)


def leading_heading(element: Element) -> Element | None:
    """The heading that the element is, or begins with."""
    first = element if element.tag in HEADING_TAGS else next(iter(element.elements()), element)
    return first if first.tag in HEADING_TAGS else None


def heading_around(element: Element) -> Element | None:
    """The heading whose words the element holds, as a wiki's <span> does."""
    parent = element.parent
    if parent is None or parent.tag not in HEADING_TAGS or link_density(element):
        return None
    # Each removal from a heading would have it measured again.
    if len(parent.children) > _MAX_HEADING_NODES:
        return None
    return parent if element.length >= plain_length(parent) - _MAX_MARK_LENGTH else None


def is_named_after_heading(element: Element) -> bool:
    """Whether its id was made from the words of its heading, and so says nothing of its role."""
    identifier = _NOT_LETTERS.sub("", element.attrs.get("id") or "").lower()
    heading = (leading_heading(element) or heading_around(element)) if identifier else None
    if heading is None or text_length(heading) > _MAX_HEADING_LENGTH:
        return False
    words = _NOT_LETTERS.sub("", heading.text()).lower()
    return bool(words) and (words in identifier or words.startswith(identifier))
