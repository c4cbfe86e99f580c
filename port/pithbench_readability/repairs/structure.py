"""A table, list or listing loses its tag when it is chosen, and small ones go as clutter."""

from itertools import takewhile
from typing import Final

from ..dom.measure import link_density
from ..dom.tree import HEADING_TAGS, Element
from ..extract.attempt import Attempt, Hooks, Reprieve, Selection
from ..extract.verdict import Verdict
from ._flow import is_among_paragraphs
from ._prose import MAX_PROSE_LINK_DENSITY, neighbours, plain_length
from ._words import word_finder

_KEPT_TAGS: Final = HEADING_TAGS | {"dl", "pre", "table", "blockquote", "figure", "details"}
_LIST_TAGS: Final = frozenset({"ul", "ol", "li", "dl", "dd"})
_TABLE_PARTS: Final = {"tbody": ("table",), "thead": ("table",)}
_RULES: Final = "link-density short-link many-inputs many-images no-content tag"
_footnotes_word: Final = word_finder("(?:foot|end) ?notes?(?:[a-z]*)|foot(?:def|para)|reflist|fn")

_FOOTNOTES: Final = Verdict("structure", "the footnotes of the text")
_WHOLE_LIST: Final = Verdict("structure", "the list that the winner is a part of")
_TASK: Final = Verdict("structure", "the box of an item in a list of tasks")
_EXHIBIT: Final = Verdict("structure", "a table or list among paragraphs")


def _whole_list(selection: Selection, attempt: Attempt) -> Selection:
    """One long item of a plain list can win alone."""
    plain = takewhile(
        lambda one: one.tag in _LIST_TAGS and not one.names, attempt.winner.ancestors()
    )
    lists = [one for one in plain if one.tag in ("ul", "ol", "dl")]
    if not lists or attempt.winner.names or attempt.winner not in selection:
        return selection
    whole = lists[-1]
    inside = set(whole.descendants())
    return {
        whole if one in inside else one: _WHOLE_LIST if one in inside else verdict
        for one, verdict in selection.items()
    }


def _keep_tags(selection: Selection, attempt: Attempt) -> Selection:
    return {keeping_tag(element): verdict for element, verdict in selection.items()}


def keeping_tag(element: Element) -> Element:
    """Gathering makes a <div> of a heading, listing or table, unless it is wrapped."""
    if element.tag not in _KEPT_TAGS and element.tag not in _TABLE_PARTS:
        return element
    for tag in (*_TABLE_PARTS.get(element.tag, ()), "section"):
        wrapper = Element(tag)
        element.replace_by(wrapper)
        element = wrapper.adopt([element])
    return element


def _add_footnotes(selection: Selection, attempt: Attempt) -> Selection:
    """Notes that stand just after the chosen text."""
    last = next(reversed(selection), None)
    later = last.parent.children[last.index + 1 :] if last and last.parent else []
    notes = [one for one in later if isinstance(one, Element) and is_footnotes(one)]
    return selection | dict.fromkeys(notes, _FOOTNOTES)


def is_footnotes(element: Element) -> bool:
    names = f"{element.names} {element.attrs.get('role') or ''}"
    return _footnotes_word(names) is not None and plain_length(element) > 0


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    if element.tag == "input" and verdict.rule == "tag":
        is_task = "disabled" in element.attrs and element.is_within("li", 2)
        return _TASK if is_task and element.attrs.get("type") == "checkbox" else None
    if verdict.rule == "tag" and element.tag != "footer":
        return None
    if is_footnotes(element):
        return _FOOTNOTES
    inner = element
    while inner.tag == "div" and len(children := inner.elements()) == 1:
        inner = children[0]
    if inner.tag not in ("table", "ul", "ol", "dl") or not plain_length(inner):
        return None
    is_text = link_density(inner) < MAX_PROSE_LINK_DENSITY * (2 if inner.tag == "table" else 1)
    return _EXHIBIT if is_text and _is_in_text(element, inner) else None


def _is_in_text(element: Element, exhibit: Element) -> bool:
    """Whether it stands beside a paragraph, or under a heading and with few links."""
    is_titled = any(one.tag in HEADING_TAGS for one in neighbours(element)[0][-1:])
    has_few_links = link_density(exhibit) < MAX_PROSE_LINK_DENSITY
    return (is_titled and has_few_links) or is_among_paragraphs(element)


HOOKS = Hooks(spare=(Reprieve(_RULES, _spare),), select=(_whole_list, _add_footnotes, _keep_tags))
