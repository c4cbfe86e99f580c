"""Content is removed because its class or id happens to contain a furniture word."""

import re
from itertools import accumulate

from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element
from ..extract.attempt import Attempt, Hooks
from ..extract.names import name_weight
from ..extract.verdict import Verdict
from ._evidence import holds_headline, holds_main
from ._prose import is_code_listing, loose_text_beside, neighbours, prose_length, reads_as_text
from ._words import heading_around, is_named_after_heading, leading_heading, word_finder

_MIN_STORY_LENGTH = 500
_MAX_CONTROL_LENGTH = 20
_MAX_PHRASE_LENGTH = 40
# More than a true byline has: "Posted by ... on 3 May".
_MIN_TEXT_AROUND_NAME = 60
_MAX_SECTION_LINK_DENSITY = 0.2
_CODE_LEVELS = 8
_HEADER_LEVELS = 2

# Furniture of these kinds stands among an article's paragraphs too.
_intruder_word = word_finder(
    "comments?|replies|related|share|footer|sidebar|sponsor(?:ed)?|ads?|promo|banner|gdpr|popup"
    "|hidden|outbrain|widget|contact"
)
_highlighter_word = word_finder("(?:hljs|token|cm|ace) comment")
_note_word = word_finder("note|footnotes?|admonition|callout|warning|caution|tip")
_readers_word = word_finder("comments|replies")
_STYLE_CLASS = re.compile(r"overflow-(?:[xy]-)?(?:hidden|scroll)|\bscroll-(?:m|p|smooth)")

_STORY_IN_ASIDE = Verdict("content-names", "an <aside>, but it holds the best candidate")
_NOTE_IN_ASIDE = Verdict("content-names", "an <aside>, but marked as a note to the text")
_ATTRIBUTION = Verdict("content-names", "a <footer>, but it says who is quoted")
_IN_SENTENCE = Verdict("content-names", "a button or named like a byline, but part of a sentence")


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    if verdict.rule == "tag" and element.tag == "aside":
        return _spare_aside(element, attempt)
    if verdict.rule == "tag" and element.tag == "footer":
        return _ATTRIBUTION if element.is_within("blockquote", 1) else None
    if verdict.rule == "byline" or (verdict.rule == "tag" and element.tag == "button"):
        return _IN_SENTENCE if _is_mid_sentence(element, _MIN_TEXT_AROUND_NAME) else None
    if verdict.rule not in ("unlikely-name", "negative-name", "share"):
        return None
    reason = _wraps_the_story(element, attempt) or _is_part_of_the_story(element)
    if reason is None:
        return None
    return Verdict("content-names", "kept in spite of its class or id: {why}", why=reason)


def _spare_aside(aside: Element, attempt: Attempt) -> Verdict | None:
    if any(aside in best.ancestors() for best in attempt.candidates[:1]):
        return _STORY_IN_ASIDE
    names = f"{aside.classes} {aside.attrs.get('role') or ''}"
    return _NOTE_IN_ASIDE if _note_word(names) and not _intruder_word(names) else None


def _wraps_the_story(element: Element, attempt: Attempt) -> str | None:
    if element.tag == "html" or holds_main(element, attempt):
        return "it holds the main content"
    if element.source is not None and holds_headline(element, attempt):
        lengths = (len(paragraph.text()) for paragraph in element.source.css("p"))
        if any(total >= _MIN_STORY_LENGTH for total in accumulate(lengths)):
            return "it holds the headline and prose"
        if element.is_within("article", _HEADER_LEVELS) and prose_length(element):
            return "it holds the headline and the lead"
    return None


def _is_part_of_the_story(element: Element) -> str | None:
    in_code = element.is_within("pre", _CODE_LEVELS) or element.is_within("code", _CODE_LEVELS)
    if in_code or _highlighter_word(element.classes):
        return "it is part of a code listing"
    if _intruder_word(element.classes):
        return None
    if _is_titled_section(element):
        return "its id is made from its heading"
    if is_code_listing(element):
        return "it holds a code listing"
    if _intruder_word(element.names):
        return None
    if element.tag == "table" and element.source and element.source.css_first("th"):
        return "it is a table of data"
    heading = heading_around(element) or element
    if _is_subheading(heading) and any(map(reads_as_text, neighbours(heading)[1])):
        return "it is a heading before a paragraph"
    before, after = neighbours(element)
    if element.tag == "li" and _is_plain_item(element, before + after):
        return "it is one of a list's items"
    if _has_paragraph(before) and _has_paragraph(after) and reads_as_text(element):
        return "it is prose between paragraphs"
    if element.tag in ("span", "em", "strong", "b", "i") and _is_mid_sentence(element):
        return "it is part of a sentence"
    return None


def _is_titled_section(element: Element) -> bool:
    if not is_named_after_heading(element):
        return False
    heading = heading_around(element) or element
    if heading.tag in HEADING_TAGS:
        return any(map(reads_as_text, neighbours(heading)[1]))
    # Readers' comments have a matching heading too, but the section is not one of a series.
    if _readers_word(element.names):
        before, after = neighbours(element)
        return any(map(is_named_after_heading, before + after))
    return link_density(element) < _MAX_SECTION_LINK_DENSITY


def _is_subheading(element: Element) -> bool:
    heading = leading_heading(element)
    if heading is None or heading.tag == "h1":
        return False
    return text_length(element) - text_length(heading) <= _MAX_CONTROL_LENGTH


def _is_plain_item(item: Element, others: list[Element]) -> bool:
    """Whether it has no link, in a list of text that stands beside a paragraph."""
    if item.parent is None or not others or link_density(item) or not item.length:
        return False
    return any(map(_has_paragraph, neighbours(item.parent)))


def _has_paragraph(elements: list[Element]) -> bool:
    return any(element.tag == "p" and reads_as_text(element) for element in elements)


def _is_mid_sentence(element: Element, min_text_around: int = 0) -> bool:
    lengths = loose_text_beside(element) if element.is_within("p", 1) else []
    return (
        len(lengths) == 2
        and all(lengths)
        and sum(lengths) >= min_text_around
        and text_length(element) <= _MAX_PHRASE_LENGTH
    )


def _is_only_styled(element: Element, attempt: Attempt) -> bool:
    """Whether the negative weight comes from classes such as "overflow-hidden" alone."""
    rest, count = _STYLE_CLASS.subn("", element.names)
    return count > 0 and name_weight(rest) >= 0


HOOKS = Hooks(spare=(_spare,), excuse=(_is_only_styled,))
