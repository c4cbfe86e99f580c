"""Lists of links and "Read more:" lines inside the story leak, with the headings over them."""

import re

from ..attempt import Attempt
from ..hooks import Hooks
from ..measure import link_density, text_length
from ..tree import HEADING_TAGS, Element
from ..verdict import Verdict
from ._evidence import surviving
from ._prose import ends_as_sentence, plain_length

_MIN_LINK_DENSITY = 0.8
_MAX_ARTICLE_SHARE = 0.5
_MAX_LABEL_LENGTH = 40

_POINTER = re.compile(
    r"\W*(\w+ ){0,2}(read|related|see|more|also|watch|next|miss|lesen|mehr|auch|lire|voir|aussi"
    r"|lee|leia|también|leggi|czytaj|zobacz|читайте|также)( \w+){0,3} ?:",
    re.IGNORECASE,
)

_LIST = Verdict("link-lists", "a list of nothing but links")
_LINE = Verdict("link-lists", "a line that only points to another page")
_HEADING = Verdict("link-lists", "a heading with nothing left under it")


def _trim(attempt: Attempt) -> None:
    if not attempt.is_story:
        return
    longest = _MAX_ARTICLE_SHARE * text_length(attempt.article)
    # Inner elements first, so that each is measured once.
    for element in reversed(surviving(attempt)):
        is_suspect = element.tag in ("ul", "p") and 0 < text_length(element) < longest
        if is_suspect and element.link_length and (verdict := _judge(element)):
            attempt.discard(element, verdict)
    for element in reversed(surviving(attempt)):
        if element.tag in HEADING_TAGS and text_length(element) < longest:
            attempt.discard(element, _HEADING)
        elif _has_own_text(element) and not any(map(element.is_within, HEADING_TAGS)):
            break


def _judge(element: Element) -> Verdict | None:
    if element.is_within("td") or element.is_within("li"):
        return None
    if element.tag == "ul":
        is_links = link_density(element) >= _MIN_LINK_DENSITY
        return _LIST if is_links and not all(map(ends_as_sentence, element.elements())) else None
    is_pointer = plain_length(element) <= _MAX_LABEL_LENGTH and _POINTER.match(element.text())
    return _LINE if is_pointer else None


def _has_own_text(element: Element) -> bool:
    return element.tag == "img" or text_length(element) > 0


HOOKS = Hooks(trim=(_trim,))
