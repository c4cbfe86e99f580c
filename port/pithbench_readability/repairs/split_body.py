"""A body that is split over several wrappers loses its lead, or all its parts but one."""

from collections.abc import Iterator
from itertools import islice
from string import digits
from typing import Final

from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element
from ..extract.attempt import Attempt, Hooks, Selection
from ..extract.verdict import Verdict
from ..metadata.claims import one_line
from ._evidence import STORY_TAGS, headlines, holds_headline
from ._prose import MOST, NEAR, ends_as_sentence, prose_length, reads_as_text
from ._words import is_named_after_heading, word_finder
from .structure import keeping_tag

_MIN_PROSE_SHARE: Final = 0.6
_MAX_LINK_DENSITY: Final = 0.25
_EXHIBIT_TAGS: Final = frozenset({"table", "tbody", "tr", "figure", "ol", "ul", "dl", "blockquote"})
_TEXT_BLOCK_TAGS: Final = HEADING_TAGS | {"ul", "ol", "dl", "pre", "table", "blockquote"}
_WRAPPER_TAGS: Final = frozenset({"div", "p", "section", "figure"})
_reviews_word: Final = word_finder("reviews")

_LEAD: Final = Verdict("split-body", "text between the headline and the winner")
_HEADER_LEAD: Final = Verdict("split-body", "the paragraph that stands with the headline")
_AFTER_EXHIBIT: Final = Verdict("split-body", "prose after the table, list or figure that won")
_CHAPTER: Final = Verdict("split-body", "part of the sections under the winner's headline")
_TABLE: Final = Verdict("split-body", "a table of data after the text")
_SEQUEL: Final = Verdict("split-body", "text in a wrapper like the winner's")
_BETWEEN: Final = Verdict("split-body", "a block of text between two parts of the body")


def _select(selection: Selection, attempt: Attempt) -> Selection:
    if not attempt.is_story:
        return selection
    way = list(_way_up(attempt))
    has_start = bool(way) and _encloses_story(way[-1][1], attempt)
    # Judged before any heading is wrapped.
    chapters = [_chapter_parts(inner, outer, attempt) for inner, outer in way]
    for (inner, outer), chapter_parts in zip(way, chapters, strict=True):
        parts = _other_parts(inner, outer, has_start, attempt) | chapter_parts
        children = outer.elements()
        places = [one.index for one in children if one is inner or one in selection or one in parts]
        wider: Selection = {}
        for child in children:
            if child in selection:
                wider[child] = selection[child]
            elif child is inner:
                wider |= selection
            elif parts.get(child) is _HEADER_LEAD:
                wider[_lead_in_header(child, attempt) or child] = _HEADER_LEAD
            elif child in parts:
                wider[keeping_tag(child)] = parts[child]
            elif places[0] < child.index < places[-1] and _is_text_block(child, attempt):
                wider[keeping_tag(child)] = _BETWEEN
        selection = wider
    return selection


def _other_parts(inner: Element, outer: Element, has_start: bool, attempt: Attempt) -> Selection:
    """The siblings of a wrapper around the winner that are more of the body."""
    has_lead = has_start and not holds_headline(attempt.winner, attempt)
    is_exhibit = has_start and any(best.tag in _EXHIBIT_TAGS for best in attempt.candidates[:1])
    siblings = [child for child in outer.elements() if child is not inner]
    start = next((one.index for one in siblings if holds_headline(one, attempt)), 0)
    family = _first_class(inner) if _encloses_story(outer, attempt) else ""
    parts = {}
    for one in siblings:
        if _is_like(one, inner, family):
            if _is_prose(one, attempt) or _is_text_block(one, attempt):
                parts[one] = _SEQUEL
        elif has_lead and start <= one.index < inner.index:
            is_close = outer.tag == "article" or is_exhibit
            is_below_headline = is_close and not holds_headline(one, attempt)
            if _is_prose(one, attempt) or (is_below_headline and _is_text_block(one, attempt)):
                parts[one] = _LEAD
            elif _lead_in_header(one, attempt):
                parts[one] = _HEADER_LEAD
        elif has_start and _is_data_table(one, attempt) and one.index > inner.index:
            parts[one] = _TABLE
        elif is_exhibit and one.index > inner.index and _is_prose(one, attempt):
            parts[one] = _AFTER_EXHIBIT
    return {one: verdict for one, verdict in parts.items() if not _is_by_others(one)}


def _lead_in_header(element: Element, attempt: Attempt) -> Element | None:
    """The one paragraph that stands with the headline, among bylines and pictures."""
    if element.source is None or element.source.css_first("header h1") is None:
        return None
    leads = [one for one in element.descendants() if one.tag == "p" and prose_length(one)]
    return leads[0] if len(leads) == 1 and attempt.weight(element) >= 0 else None


def _is_by_others(part: Element) -> bool:
    """Whether it is mostly readers' reviews, or the cut-off beginnings of other stories."""
    inside = [part, *part.descendants()]
    if any(_reviews_word(one.names) and one.length > MOST * part.length for one in inside):
        return True
    ends = (one.text().rstrip(" \n\t]") for one in inside if one.tag in ("p", "a"))
    paragraphs = sum(one.tag == "p" and reads_as_text(one) for one in inside)
    return sum(end.endswith(("..", "…")) for end in ends) > max(1, MOST * paragraphs)


def _encloses_story(element: Element, attempt: Attempt) -> bool:
    is_marked = element is attempt.body or element.tag in STORY_TAGS
    return is_marked or holds_headline(element, attempt)


def _way_up(attempt: Attempt) -> Iterator[tuple[Element, Element]]:
    """Each step up from the winner, as far as the element that encloses the story."""
    inner = attempt.winner
    for outer in islice(inner.ancestors(), 2 * NEAR):
        # A body encloses the story only on a page so plain that the headline stands in it.
        if outer is attempt.body and not _has_bare_headline(attempt):
            return
        yield inner, outer
        if _encloses_story(outer, attempt):
            return
        inner = outer


def _has_bare_headline(attempt: Attempt) -> bool:
    return any(one.parent and one.parent.tag == "body" for one in headlines(attempt))


def _chapter_parts(inner: Element, outer: Element, attempt: Attempt) -> Selection:
    """The rest of the section that the winner is in, or the other sections under its headline."""
    siblings = [child for child in outer.elements() if child is not inner]
    if not holds_headline(outer, attempt):
        return dict.fromkeys(siblings if _is_chapter(outer) else (), _CHAPTER)
    return dict.fromkeys(filter(_is_chapter, siblings) if _is_chapter(inner) else (), _CHAPTER)


def _is_chapter(element: Element) -> bool:
    """Documentation tools wrap each heading and its text in a plain section named after it."""
    is_plain = (element.tag, element.classes) in (("section", ""), ("div", "section"))
    return is_plain and is_named_after_heading(element)


def _is_data_table(element: Element, attempt: Attempt) -> bool:
    """Whether it is mostly a table with headers, and few links."""
    table = element.source and element.source.css_first("table")
    if table is None or table.css_first("th") is None or attempt.weight(element) < 0:
        return False
    is_most = 2 * len(one_line(table.text())) > text_length(element)
    return is_most and link_density(element) < _MAX_LINK_DENSITY


def _is_prose(element: Element, attempt: Attempt) -> bool:
    enough = max(1, _MIN_PROSE_SHARE * text_length(element))
    return prose_length(element) >= enough and attempt.weight(element) >= 0


def _is_text_block(element: Element, attempt: Attempt) -> bool:
    """Whether it is, or only wraps, headings, lists, listings, tables, quotations or sentences."""
    if link_density(element) > _MAX_LINK_DENSITY or not element.length:
        return False
    while attempt.weight(element) >= 0:
        if _is_unit_of_text(element):
            return True
        parts = [child for child in element.elements() if child.length]
        if not parts or element.tag not in _WRAPPER_TAGS:
            return False
        if len(parts) > 1:
            return all(map(_is_unit_of_text, parts))
        element = parts[0]
    return False


def _is_unit_of_text(element: Element) -> bool:
    return element.tag in _TEXT_BLOCK_TAGS or (element.tag == "p" and ends_as_sentence(element))


def _is_like(element: Element, part: Element, family: str) -> bool:
    """`family` is a first class that is likeness enough, or empty if none is."""
    # A second <article> is a second story.
    if element.tag == "article":
        return False
    if element.classes == part.classes:
        return bool(part.classes) or part.is_within("article", 1)
    return bool(family) and _first_class(element) == family


def _first_class(element: Element) -> str:
    return "".join(element.classes.split()[:1]).rstrip(digits)


HOOKS = Hooks(select=(_select,))
