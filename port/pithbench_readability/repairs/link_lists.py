"""Lists of links and "Read more:" lines inside the story leak."""

import re

from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._evidence import surviving
from ._prose import ends_as_sentence, plain_length

_MIN_LINK_DENSITY = 0.8
_MAX_ARTICLE_SHARE = 0.5
_MAX_LABEL_LENGTH = 40
_MIN_HEADLINE_LENGTH = 35

_SUSPECT_TAGS = HEADING_TAGS | {"ul", "p"}
# A label with a digit is likely to number a step.
_LABEL = re.compile(r"\W*[^:.\d]{2,30}[:：»]")
_POINTING_WORD = re.compile(
    r"\b(read|related|see|more|also|watch|next|miss|lesen|mehr|auch|lire|voir|aussi"
    r"|lee|leia|también|leggi|czytaj|zobacz|читайте|также)\b",
    re.IGNORECASE,
)

_LIST = Verdict("link-lists", "a list of nothing but links")
_LINE = Verdict("link-lists", "a line that only points to another page")


def _trim(attempt: Attempt) -> None:
    if not attempt.is_story:
        return
    longest = _MAX_ARTICLE_SHARE * text_length(attempt.article)
    # Inner elements first, so that each is measured once.
    for element in reversed(surviving(attempt)):
        is_suspect = element.tag in _SUSPECT_TAGS and 0 < text_length(element) < longest
        if is_suspect and element.link_length and (verdict := _judge(element)):
            attempt.discard(element, verdict)


def _judge(element: Element) -> Verdict | None:
    if element.is_within("td") or element.is_within("li"):
        return None
    if element.tag == "ul":
        is_links = link_density(element) >= _MIN_LINK_DENSITY
        return _LIST if is_links and not all(map(ends_as_sentence, element.elements())) else None
    if plain_length(element) > _MAX_LABEL_LENGTH or not (label := _LABEL.match(element.text())):
        return None
    is_headline = element.link_length >= _MIN_HEADLINE_LENGTH and "//" not in element.text()
    return _LINE if is_headline or _POINTING_WORD.search(label[0]) else None


HOOKS = Hooks(trim=(_trim,))
