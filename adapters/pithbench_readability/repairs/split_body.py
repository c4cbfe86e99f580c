"""A body that is split over several wrappers loses its lead, or all its parts but one."""

from collections.abc import Iterator
from itertools import islice

from ..attempt import Attempt
from ..hooks import Hooks, Selection
from ..measure import text_length
from ..tree import HEADING_TAGS, Element
from ..verdict import Verdict
from ._evidence import holds_headline
from ._prose import prose_length

_MAX_LEVELS = 6
_MIN_PROSE_SHARE = 0.6
_EXHIBIT_TAGS = frozenset({"table", "tbody", "tr", "figure", "ol", "ul", "dl", "blockquote"})

_LEAD = Verdict("split-body", "prose between the headline and the winner")
_AFTER_EXHIBIT = Verdict("split-body", "prose after the table, list or figure that won")
_SEQUEL = Verdict("split-body", "prose in a wrapper like the winner's")


def _select(selection: Selection, attempt: Attempt) -> Selection:
    if not attempt.is_story or _is_whole_story(attempt.winner, attempt):
        return selection
    way = list(_way_up(attempt))
    has_start = bool(way) and _encloses_story(way[-1][1], attempt)
    has_lead = has_start and not holds_headline(attempt.winner, attempt)
    is_exhibit = has_start and any(best.tag in _EXHIBIT_TAGS for best in attempt.candidates[:1])
    for inner, outer in way:
        children = outer.elements()
        start = next((one.index for one in children if holds_headline(one, attempt)), 0)
        wider: Selection = {}
        for child in children:
            if child in selection:
                wider[child] = selection[child]
            elif child is inner:
                wider |= selection
            elif _is_like(child, inner) and _is_prose(child, attempt):
                wider[child] = _SEQUEL
            elif has_lead and start <= child.index < inner.index:
                if _is_prose(child, attempt) or (wider and child.tag in HEADING_TAGS):
                    wider[child] = _LEAD
            elif is_exhibit and child.index > inner.index and _is_prose(child, attempt):
                wider[child] = _AFTER_EXHIBIT
        selection = wider
    return selection


def _is_whole_story(element: Element, attempt: Attempt) -> bool:
    return element.tag in ("article", "main") and holds_headline(element, attempt)


def _encloses_story(element: Element, attempt: Attempt) -> bool:
    is_marked = element is attempt.body or element.tag in ("article", "main")
    return is_marked or holds_headline(element, attempt)


def _way_up(attempt: Attempt) -> Iterator[tuple[Element, Element]]:
    """Each step up from the winner, as far as the element that encloses the story."""
    inner = attempt.winner
    for outer in islice(inner.ancestors(), _MAX_LEVELS):
        # A body encloses the story only on a page so plain that the headline stands in it.
        if outer is attempt.body and attempt.source.css_first("body > h1") is None:
            return
        yield inner, outer
        if _encloses_story(outer, attempt):
            return
        inner = outer


def _is_prose(element: Element, attempt: Attempt) -> bool:
    enough = max(1, _MIN_PROSE_SHARE * text_length(element))
    return prose_length(element) >= enough and attempt.weight(element) >= 0


def _is_like(element: Element, part: Element) -> bool:
    # A second <article> is a second story.
    if element.classes != part.classes or element.tag == "article":
        return False
    return bool(part.classes) or part.is_within("article", 1)


HOOKS = Hooks(select=(_select,))
