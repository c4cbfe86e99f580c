"""Evidence against the role that Readability sees: an aside, button, alert, byline or title."""

import re
from itertools import islice
from typing import Final

from ...dom.measure import text_length
from ...dom.tree import BREAKING_TAGS, HEADING_TAGS, Element, holders
from ...extract.attempt import Attempt
from ...extract.names import suggests_byline
from .._evidence import headlines
from .._flow import place_in_text, text_beside
from .._prose import FEW_WORDS, LABEL, NEAR, ends_as_sentence
from .._words import intruder_word, spaced_words, word_finder

_LABEL_TAGS: Final = HEADING_TAGS | {"th", "dt"}
_note_word: Final = word_finder(
    "note|(?:foot|end|side)notes?|admonition|callout|warning|caution|tip"
)
_BYLINE_NAME: Final = re.compile(
    r".*(?:byline|dateline|writtenby).*| (?:(?:post|entry|article|story|meta|[a-z]) )*authors? "
    r"(?:(?:name|link|url|info|box|text|title) )*"
)


def role_in_text(element: Element, rule: str, attempt: Attempt) -> str | None:
    if rule == "title":
        return (
            "shares words with the title, but is a subheading"
            if _is_sub(element, attempt)
            else None
        )
    if rule == "byline":
        return "named like a byline, but part of the text" if _is_no_byline(element) else None
    if element.tag == "button" and text_length(element) <= LABEL and all(text_beside(element)):
        return "a button, but part of a sentence"
    if element.tag == "button" and _is_whole_label(element):
        return "a button, but the words of a heading or term"
    if rule == "unlikely-role":
        is_note = element.attrs.get("role") == "alert" and place_in_text(element) is not None
        return "an alert, but a note among paragraphs" if is_note else None
    if element.tag == "footer" and element.is_within("blockquote", 1):
        return "a <footer>, but it says who is quoted"
    return _role_of_aside(element, attempt) if element.tag == "aside" else None


def _is_whole_label(button: Element) -> bool:
    """As the button that opens an answer is, or that sorts a column."""
    label = next((one for one in islice(button.ancestors(), NEAR) if one.tag in _LABEL_TAGS), None)
    return label is not None and 0 < text_length(button) == text_length(label)


def _is_sub(heading: Element, attempt: Attempt) -> bool:
    is_title = heading.text().strip() in attempt.page.metadata.title
    return heading.tag == "h2" and bool(headlines(attempt)) and not is_title


def _is_no_byline(element: Element) -> bool:
    names = [spaced_words(name) for name in element.names.split() if suggests_byline(name)]
    if names and not any(map(_BYLINE_NAME.fullmatch, names)):
        return place_in_text(element) is not None
    if element.tag not in BREAKING_TAGS:
        # More than a true byline has: "Posted by ... on 3 May".
        return sum(text_beside(element)) >= LABEL + FEW_WORDS
    is_sentence = text_length(element) > LABEL and ends_as_sentence(element)
    return is_sentence and place_in_text(element) is not None


def _role_of_aside(aside: Element, attempt: Attempt) -> str | None:
    if aside in holders(attempt.candidates[:1]):
        return "an <aside>, but it holds the best candidate"
    names = f"{aside.classes} {aside.attrs.get('role') or ''}"
    is_note = _note_word(names) and not intruder_word(names)
    return "an <aside>, but marked as a note to the text" if is_note else None
