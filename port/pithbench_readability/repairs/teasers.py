"""Teasers of other stories leak, because their summaries outweigh their links."""

import re
from collections import defaultdict
from itertools import islice, pairwise
from typing import Final

from ..dom.measure import text_length
from ..dom.tree import HEADING_TAGS, Element, holders
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._evidence import surviving
from ._prose import FEW_WORDS, NEAR, STORY

_MIN_CARDS: Final = 3
_MAX_ARTICLE_SHARE: Final = 0.3
_NUMBER: Final = re.compile("[0-9]{1,3}")

_TEASER: Final = Verdict(
    "teasers", "one of a row of short cards whose headings lead to other pages"
)


def _trim(attempt: Attempt) -> None:
    if not attempt.is_story:
        return
    elements = surviving(attempt)
    titled = holders(filter(_is_linked_heading, elements))
    if not titled and not any(element.tag == "article" for element in elements):
        return
    linked = holders(element for element in elements if element.tag == "a")
    rows: defaultdict[tuple[Element | None, str], list[Element]] = defaultdict(list)
    for element in elements:
        is_card = element in titled or (element.tag == "article" and element in linked)
        if is_card and 0 < text_length(element) <= STORY:
            rows[element.parent, element.tag].append(element)
    longest = _MAX_ARTICLE_SHARE * text_length(attempt.article)
    for cards in rows.values():
        is_row = len(cards) >= _MIN_CARDS and sum(map(text_length, cards)) < longest
        if is_row and not _count_up(cards):
            for card in cards:
                attempt.discard(card, _TEASER)


def _count_up(cards: list[Element]) -> bool:
    """Numbered cards are the story's own chapters or picks."""
    starts = [_NUMBER.search(card.text().lstrip()[:FEW_WORDS]) for card in cards]
    numbers = [int(start[0]) for start in starts if start]
    return sum(later == earlier + 1 for earlier, later in pairwise(numbers)) >= _MIN_CARDS - 1


def _is_linked_heading(element: Element) -> bool:
    if element.tag not in HEADING_TAGS or not text_length(element):
        return False
    if element.link_length != element.length and not element.is_within("a", NEAR):
        return False
    # The link of a question only opens its answer.
    near = (*islice(element.ancestors(), NEAR), *element.descendants())
    targets = (one.attrs.get("href") or "#" for one in near if one.tag == "a")
    return not all(target.startswith(("#", "javascript:")) for target in targets)


HOOKS = Hooks(trim=(_trim,))
