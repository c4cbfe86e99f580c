"""Headings, steps and paragraphs inside the article are removed for holding links or pictures."""

from itertools import islice
from typing import Final

from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element
from ..extract.attempt import Attempt, Hooks, Reprieve
from ..extract.verdict import Verdict
from ._evidence import is_code_listing
from ._prose import (
    BRIEF,
    FAR,
    FEW_WORDS,
    MOST,
    NEAR,
    STORY,
    ends_as_sentence,
    neighbours,
    plain_length,
    prose_length,
    reads_as_text,
)
from ._words import leading_heading, word_finder

_ANCHOR: Final = "a[href^='#']:not([href='#']), :is(h2, h3, h4, h5, h6) > button"
_step_word: Final = word_finder("steps?|instructions?|directions?")

_ILLUSTRATED: Final = Verdict(
    "linked-prose", "kept in spite of its pictures: it is mostly paragraphs"
)
_ANCHORED: Final = Verdict("linked-prose", "a heading with an anchor")


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    if verdict.rule == "many-images":
        return _ILLUSTRATED if prose_length(element) >= max(BRIEF, MOST * element.length) else None
    if verdict.rule == "no-content":
        return _ANCHORED if _is_anchored_heading(element) else None
    if reason := _sign_of_content(element, attempt):
        return Verdict("linked-prose", "kept in spite of its links: {why}", why=reason)
    return None


def _sign_of_content(element: Element, attempt: Attempt) -> str | None:
    if is_code_listing(element, attempt):
        return "it is a code listing"
    if text_length(element) > STORY:
        is_prose = prose_length(element) >= MOST * element.length
        return "it is mostly paragraphs" if is_prose else None
    inside = [one for one in element.descendants() if one.length or one.tag == "img"]
    headings = [one for one in inside if one.tag in HEADING_TAGS]
    if len(headings) == 1 and _is_subheading(element, headings[0]):
        return "it is a heading with a link"
    if plain_length(element) and _is_step(element, inside):
        return "it is a step"
    if not any(one.link_length for one in headings) and _is_paragraphs(element, inside):
        return "it is made of sentences"
    return None


def _is_subheading(wrapper: Element, heading: Element) -> bool:
    if wrapper.length - heading.length > FEW_WORDS or heading.is_within("a", FAR):
        return False
    return not heading.link_length or any(map(reads_as_text, neighbours(wrapper)[1]))


def _is_anchored_heading(wrapper: Element) -> bool:
    """A heading with an icon that links to it, or a question that is a button."""
    heading = leading_heading(wrapper)
    return (
        heading is not None
        and text_length(heading) > 0
        and wrapper.source is not None
        and wrapper.source.css_first(_ANCHOR) is not None
    )


def _is_step(element: Element, inside: list[Element]) -> bool:
    items = [one for one in inside if one.tag == "li"]
    if items:
        return all(one.is_within("ol", 1) and plain_length(one) for one in items)
    return element.is_within("ol", NEAR) or _step_word(element.classes) is not None


def _is_paragraphs(element: Element, inside: list[Element]) -> bool:
    blocks = [one for one in inside if one.tag in ("p", "li", "dd")]
    if len(blocks) == 1 and blocks[0].tag == "p" and _is_afterword(element):
        return False
    if prose_length(element) >= MOST * element.length:
        return True
    # A picture with a link is a teaser, even if its title ends like a sentence.
    if any(one.tag == "img" for one in inside):
        return False
    return bool(blocks) and all(map(ends_as_sentence, blocks)) and _is_among_prose(element)


def _is_afterword(element: Element) -> bool:
    """A lone linked paragraph in a box of its own, with no story after it, is a promotion."""
    for one in (element, *islice(element.ancestors(), NEAR)):
        before, after = neighbours(one)
        if before or after:
            has_twin = any((other.tag, other.classes) == (one.tag, one.classes) for other in before)
            stands_out = not has_twin or link_density(element) >= MOST / 2
            return (
                bool(before and one.classes) and stands_out and not any(map(reads_as_text, after))
            )
    return False


def _is_among_prose(element: Element) -> bool:
    """Looks past the wrappers that hold nothing else."""
    for one in (element, *islice(element.ancestors(), NEAR)):
        before, after = neighbours(one)
        if before or after:
            return any(map(reads_as_text, before + after))
    return False


HOOKS = Hooks(spare=(Reprieve("many-images no-content link-density short-link", _spare),))
