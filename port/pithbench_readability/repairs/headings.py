"""A section's heading is removed with its wrapper, or for a name such as "header-anchor"."""

from typing import Final

from ..dom.document import Document
from ..dom.measure import link_density, text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Reprieve
from ..extract.verdict import Verdict
from ._evidence import is_among
from ._prose import BRIEF, FEW_WORDS, MAX_PROSE_LINK_DENSITY, neighbours, plain_length
from ._story import way_to_headline
from ._words import intruder_word, leading_heading, names_furniture, word_finder

_RULES: Final = "unlikely-name negative-name no-content short-link link-density"
_TEXT_TAGS: Final = frozenset({"p", "ul", "ol", "dl", "pre", "table", "blockquote"})
_wiki_word: Final = word_finder("mw heading|markdown heading|heading wrapper")
_HEADING: Final = Verdict("headings", "the heading of a section of the text")


def _remove_edit_links(document: Document) -> None:
    document.remove(document.css("span.mw-editsection", "span.editsection"))


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    if (heading := leading_heading(element)) is None:
        return None
    if not 0 < text_length(heading) <= BRIEF or text_length(element) > heading.length + FEW_WORDS:
        return None
    if _wiki_word(element.classes) or (element.parent and _wiki_word(element.parent.classes)):
        return _HEADING
    # A page with many first-level headings uses them for its sections.
    is_section = heading.tag == "h1" and len(attempt.page.claims.headings) > 2
    names = f"{element.classes} {heading.classes}"
    if heading.link_length or (names_furniture(names) if is_section else intruder_word(names)):
        return None
    before, after = neighbours(element)
    following = [one for one in after if one.tag not in ("figure", "img")][:1]
    opens_text = any(map(_is_text, following)) and (is_section or any(map(_is_text, before)))
    is_headline = is_among(heading, way_to_headline(attempt))
    if not opens_text or is_headline or element.source is None:
        return None
    # Cleaning may have left only the heading of a box of links.
    is_all = len(element.source.text(strip=True)) < heading.length + FEW_WORDS // 2
    return _HEADING if is_all else None


def _is_text(element: Element) -> bool:
    is_long = element.tag in _TEXT_TAGS and plain_length(element) >= FEW_WORDS
    return is_long and link_density(element) < MAX_PROSE_LINK_DENSITY / 2


HOOKS = Hooks(prepare=(_remove_edit_links,), spare=(Reprieve(_RULES, _spare),))
