"""Classes and ids as whole words, where Readability looks for parts of words."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Final

from ..dom.measure import text_length
from ..dom.tree import HEADING_TAGS, Element
from ..extract.names import CACHE_SIZE, by_first_letter
from ._prose import BRIEF

_MIN_WORD_LENGTH: Final = 3

_CHUNK: Final = re.compile("[A-Za-z0-9]+")
_WORD: Final = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HASH: Final = re.compile("[0-9][A-Za-z]+[0-9]|[0-9][A-Za-z]{1,2}$")
_NOT_LETTERS: Final = re.compile(r"[\W\d_]+")
# Such a class tells a state, a topic or a style, and not what the element is.
_MODIFIER_START: Final = re.compile(
    r"(?:has|no|not|with|without|tag|category|topic|overflow|scroll-[mp][a-z]?)[-_]|scroll-smooth"
)
_MODIFIER_ENDS: Final = ("-enabled", "_enabled", "-disabled", "_disabled")


@lru_cache(CACHE_SIZE)
def spaced_words(name: str) -> str:
    """For the one class or id "postBody-ads", " post body ads "."""
    words = []
    for chunk in () if is_modifier(name) else _CHUNK.findall(name):
        parts = _WORD.findall(chunk)
        # A generated name such as "kAdXq" or "3ad1" falls into scraps, which only look like words.
        is_scraps = len(parts) > 1 and len(chunk) < _MIN_WORD_LENGTH * len(parts) + 1
        if not is_scraps and not _HASH.search(chunk):
            words += parts
    return f" {' '.join(words).lower()} "


def is_modifier(name: str) -> bool:
    is_style = ":" in name or "[" in name
    return is_style or name.endswith(_MODIFIER_ENDS) or _MODIFIER_START.match(name) is not None


def word_finder(alternatives: str) -> Callable[[str], str | None]:
    """Make a function that gives the first of the alternatives that is a word of some names."""
    search = re.compile(f" ({alternatives}) ").search
    # Splitting a name into words is slow, and its letters alone rule most out.
    letters = alternatives.replace("[a-z]*", "").replace(" ?", " ").replace(" ", "[^a-z]*")
    hint = re.compile(by_first_letter(letters)).search
    known: dict[str, str] = {}

    def find(names: str) -> str | None:
        word = known.get(names)
        if word is None:
            if len(known) > CACHE_SIZE:
                known.clear()
            word = ""
            # Lists of names seldom recur from page to page, but the names in them do.
            for name in names.split():
                if (own := known.get(name)) is None:
                    match = hint(name.lower()) and search(spaced_words(name))
                    known[name] = own = match[1] if match else ""
                if word := own:
                    break
            known[names] = word
        return word or None

    return find


DIALOG_WORDS: Final = (
    "cookie[a-z]*|consent|gdpr|ccpa|privacy (?:notice|banner|wall)|modal|dialog|popup"
)
dialog_word: Final = word_finder(DIALOG_WORDS)
replies_word: Final = word_finder(
    "comments|comment ?(?:list|thread|section|area|tree|body|content|item)s?|replies"
    "|disqus|kommentare?|commentaires?|comentarios?|commenti|komentarze?|reacties"
)

# Furniture of these kinds stands among an article's paragraphs too.
_INTRUDERS: Final = (
    "comments?|replies|respond|related(?:posts)?|recommended|recommendations?|popular|trending"
    "|share|sharing|sharedaddy|social|footer|sidebar|sponsor(?:ed)?|ads?|advert|advertisement|promo"
    "|banner|gdpr|popup|modal|consent|cookies?|hidden|outbrain|widget|contact|newsletter|subscribe"
    "|signup|sign up|bio|copyright|disclaimer|nav|navigation|breadcrumbs?|toc|tags|meta|byline"
)
# These say where a box stands or what shape it has, and so leave its kind as it is.
_NEUTRAL: Final = (
    "[a-z]{1,2}|area|articles?|author|bar|block|body|bottom|box|buttons?|callout|card|container"
    "|content|cta|entry|embed|form|head|header|heading|holder|info|inline|inner|items?|label|left"
    "|links?|list|main|message|module|more|news|notice|outer|page|panel|posts?|right|section|site"
    "|slot|stories|story|teaser|text|title|tools|top|unit|wrap|wrapper"
)
intruder_word: Final = word_finder(_INTRUDERS)
_FURNITURE_NAME: Final = re.compile(f" (?:(?:{_INTRUDERS}|{_NEUTRAL}) )++")


@lru_cache(CACHE_SIZE)
def names_furniture(names: str) -> bool:
    """Whether one name says furniture and nothing else: "share-bar", but not "share-price"."""
    return any(
        intruder_word(name) and _FURNITURE_NAME.fullmatch(spaced_words(name))
        for name in names.split()
    )


def leading_heading(element: Element) -> Element | None:
    """The heading that the element is, or begins with."""
    first = element if element.tag in HEADING_TAGS else next(iter(element.elements()), element)
    return first if first.tag in HEADING_TAGS else None


def is_named_after_heading(element: Element) -> bool:
    """Whether its id was made from the words of its heading, and so says nothing of its role."""
    identifier = _NOT_LETTERS.sub("", element.attrs.get("id") or "").lower()
    heading = leading_heading(element) if identifier else None
    if heading is None or text_length(heading) > BRIEF:
        return False
    words = _NOT_LETTERS.sub("", heading.text()).lower()
    return bool(words) and words in identifier
