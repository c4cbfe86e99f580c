"""Lists of links and "Read more:" lines inside the story leak."""

import re
from typing import Final

from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._evidence import surviving
from ._prose import LABEL, MOST, ends_as_sentence, neighbours, plain_length

_MIN_LINK_DENSITY: Final = 0.8
_MANY_LISTS: Final = 4

_SUSPECT_TAGS: Final = HEADING_TAGS | {"ul", "p"}
# A label with a digit is likely to number a step.
_LABEL: Final = re.compile(r"\W*[^:.\d]{2,30}[:：»]")
_POINTING_WORD: Final = re.compile(
    r"\b(read|related|see|more|also|watch|next|miss|lesen|mehr|auch|lire|voir|aussi"
    r"|lee|leia|también|leggi|czytaj|zobacz|читайте|также)\b",
    re.IGNORECASE,
)

_LIST: Final = Verdict("link-lists", "a list of nothing but links")
_LINE: Final = Verdict("link-lists", "a line that only points to another page")


def _trim(attempt: Attempt) -> None:
    if not attempt.is_story:
        return
    longest = MOST * text_length(attempt.article)
    verdicts = {
        element: verdict
        for element in reversed(surviving(attempt))
        if element.tag in _SUSPECT_TAGS
        and 0 < text_length(element) < longest
        and element.link_length
        and (verdict := _judge(element))
    }
    # List after list of links is what the page is about.
    is_directory = list(verdicts.values()).count(_LIST) >= _MANY_LISTS
    for element, verdict in verdicts.items():
        if not (is_directory and verdict is _LIST):
            attempt.discard(element, verdict)


def _judge(element: Element) -> Verdict | None:
    if element.is_within("td") or element.is_within("li"):
        return None
    if element.tag == "ul":
        is_links = link_density(element) >= _MIN_LINK_DENSITY and not _is_announced(element)
        return _LIST if is_links and not all(map(ends_as_sentence, element.elements())) else None
    if plain_length(element) > LABEL or not (label := _LABEL.match(element.text())):
        return None
    is_headline = element.link_length >= LABEL and "//" not in element.text()
    return _LINE if is_headline or _POINTING_WORD.search(label[0]) else None


def _is_announced(links: Element) -> bool:
    """Whether the story's own sentence leads into the list."""
    before = neighbours(links)[0]
    lead = before[-1].text().strip() if before and before[-1].tag == "p" else ""
    return len(lead) > LABEL and lead.endswith(":") and not _POINTING_WORD.search(lead[-LABEL:])


HOOKS = Hooks(trim=(_trim,))
