"""Where the page's own story stands, and what comes after it."""

from itertools import dropwhile
from typing import Final

from ..dom.tree import Element
from ..extract.attempt import Attempt
from ._evidence import is_among, lineage, once_per_attempt
from ._prose import BRIEF, prose_length
from ._words import replies_word

_MIN_PROSE: Final = 2 * BRIEF


@once_per_attempt
def way_to_headline(attempt: Attempt) -> set[int]:
    headline = attempt.page.claims.headline
    return lineage([] if headline is None else [headline])


def follows_story(box: Element, attempt: Attempt) -> bool:
    """Whether the headline comes before the box, with prose between them or around it."""
    way = way_to_headline(attempt)
    if is_among(box, way):
        return False
    while box.parent is not None and not is_among(box.parent, way):
        box = box.parent
    if box.parent is None:
        return False
    key = (follows_story, box.parent)
    if key not in attempt.memo:
        attempt.memo[key] = _story_is_told_at(box.parent, way)
    return bool(attempt.memo[key] < box.index)


def _story_is_told_at(holder: Element, way: set[int]) -> int:
    """The index of the child by which the headline has had enough prose."""
    total = 0
    for child in dropwhile(lambda one: not is_among(one, way), holder.elements()):
        if is_among(child, way) or not replies_word(child.names):
            total += prose_length(child)
        if total >= _MIN_PROSE:
            return child.index
    return len(holder.children)
