"""Evidence from an element's own markup: code, a table of data, or an id made from a heading."""

from typing import Final

from ...dom.measure import link_density
from ...dom.tree import HEADING_TAGS, Element
from ...extract.attempt import Attempt
from .._evidence import is_code_listing
from .._prose import FAR, MAX_PROSE_LINK_DENSITY, neighbours, reads_as_text
from .._words import is_named_after_heading, names_furniture, word_finder

_readers_word: Final = word_finder("comments|replies")


def marks_content(element: Element, attempt: Attempt) -> str | None:
    if element.is_within("pre", FAR) or element.is_within("code", FAR):
        return "it is part of a code listing"
    if names_furniture(element.classes):
        return None
    if _is_titled_section(element):
        return "its id is made from its heading"
    if is_code_listing(element, attempt):
        return "it holds a code listing"
    if element.tag == "table" and element.source and element.source.css_first("th"):
        return None if names_furniture(element.names) else "it is a table of data"
    return None


def _is_titled_section(element: Element) -> bool:
    if not is_named_after_heading(element):
        return False
    if element.tag in HEADING_TAGS:
        return any(map(reads_as_text, neighbours(element)[1]))
    # Readers' comments have a matching heading too, but the section is not one of a series.
    if _readers_word(element.names):
        before, after = neighbours(element)
        return any(map(is_named_after_heading, before + after))
    return link_density(element) < MAX_PROSE_LINK_DENSITY / 2
