"""A manual loses short sections, sidebars, signatures and tables of links, as if it were news."""

import re
from typing import Final

from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element, holders
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._document import WHOLE, keep_only
from ._evidence import find_all, holds_headline, main_regions, tagged
from ._prose import MAX_PROSE_LINK_DENSITY, MOST, NEAR, plain_length, prose_length
from ._words import dialog_word, is_named_after_heading, word_finder

_GENERATOR: Final = re.compile(
    "sphinx|docutils|docbook|doxygen|asciidoc|publican|makeinfo|texi2|mkdocs|docusaurus|antora"
    "|rustdoc|javadoc|gtk-doc|gi-docgen|gitbook|vitepress|vuepress|starlight|pdoc|docfx|exdoc"
    "|groff|mandoc|latex2html|hevea|tex4ht|linuxdoc|odoc|bookdown|mintlify|zensical",
    re.IGNORECASE,
)
_ADDRESS: Final = re.compile(
    r"//(?:docs?|man|manual|manpages)\.|\.readthedocs\.|/(?:docs?|documentation|manuals?|man\d?)/"
)
_MAN_SECTIONS: Final = frozenset({"NAME", "SYNOPSIS"})
_NEARLY_ALL: Final = 0.9
_MIN_CODE: Final = 5
# Beside the text, these mark what surrounds it. Inside it, only the first list does.
_CONTROL_WORDS: Final = (
    "nav[a-z]*|[a-z]*nav|toc|[a-z]*crumbs?|menu|search|pager|pagination|feedback|footer|share"
    "|edit[a-z]*|sr only|visually ?hidden|screen reader|tool ?tip[a-z]*|comments|disqus|ads?"
    "|newsletter|cookies?|toolbar|skip"
)
_control_word: Final = word_finder(_CONTROL_WORDS)
_frame_word: Final = word_finder(
    f"{_CONTROL_WORDS}|[a-z]*sidebar[a-z]*|header|banner|masthead|related"
)
_box_word: Final = word_finder("toc|dropdown menu|dropdown panel|feedback|footer|pagination|pager")
_BOX_TAGS: Final = ("div", "ul", "dl", "section", "aside")
_FRAME_TAGS: Final = frozenset({"nav", "footer", "aside", "form", "header", "dialog"})
_FRAME_ROLES: Final = ("navigation", "search", "contentinfo", "banner", "complementary", "dialog")
_TEXT_TAGS: Final = (*HEADING_TAGS, "p", "pre", "dl", "th")
_UNSPLIT_TAGS: Final = frozenset({*_TEXT_TAGS, "ul", "ol", "tr", "tbody", "table"})
_TEXT: Final = Verdict("manuals", "the text of a manual")
_FRAME: Final = Verdict("manuals", "navigation or a control around the text of a manual")


def _take_whole(attempt: Attempt) -> None:
    if not attempt.is_story or not _is_manual(attempt):
        return
    blocks = [one for one in find_all(tagged(attempt, *_TEXT_TAGS), attempt) if plain_length(one)]
    with_text = {*blocks, *holders(blocks)}
    region = max(find_all(main_regions(attempt), attempt), key=plain_length, default=attempt.body)
    if plain_length(region) < MOST / 2 * plain_length(attempt.body):
        region = attempt.body
    while len(parts := _parts(region, with_text, attempt)) == 1 and _is_wrapper(parts[0], region):
        region = parts[0]
    if not parts:
        return
    if region is attempt.body or region.parent is attempt.body:
        _trim_ends(region, parts, attempt)
    keep_only(region, _TEXT, attempt)
    _clear_names(region, attempt)


def _is_manual(attempt: Attempt) -> bool:
    claims = attempt.page.claims
    if attempt.page.metadata.published_time and "/blog" in claims.address:
        return False
    if any(map(_GENERATOR.search, claims.meta("generator"))):
        return True
    if _is_man_page(attempt):
        return True
    if not _ADDRESS.search(claims.address):
        return False
    return bool(tagged(attempt, "pre")) or len(tagged(attempt, "code", "dt")) >= _MIN_CODE


def _is_man_page(attempt: Attempt) -> bool:
    first = tagged(attempt, "h1")[:NEAR] + tagged(attempt, "h2")[:NEAR]
    return {heading.text().strip(" \n¶#") for heading in first} >= _MAN_SECTIONS


def _parts(region: Element, with_text: set[Element], attempt: Attempt) -> list[Element]:
    """The children that hold headings, paragraphs, listings or tables, and frame nothing."""
    most = MOST * plain_length(region)
    return [
        child
        for child in region.elements()
        if child in with_text and (plain_length(child) > most or not _is_frame(child, attempt))
    ]


def _is_frame(element: Element, attempt: Attempt) -> bool:
    if is_named_after_heading(element) and link_density(element) < MOST:
        return False
    if holds_headline(element, attempt) and link_density(element) < MAX_PROSE_LINK_DENSITY:
        return False
    return (
        element.tag in _FRAME_TAGS
        or element.attrs.get("role") in _FRAME_ROLES
        or bool(_frame_word(element.names) or dialog_word(element.names))
    )


def _is_wrapper(part: Element, region: Element) -> bool:
    """Whether to look inside: not if it is text itself, or leaves most of the text outside."""
    is_box = part.tag not in _UNSPLIT_TAGS
    loose = sum([len(node.strip()) for node in region.children if isinstance(node, str)])
    beside = sum([plain_length(one) for one in region.elements() if not _frame_word(one.names)])
    return is_box and plain_length(part) >= MOST * (loose + beside)


def _trim_ends(region: Element, parts: list[Element], attempt: Attempt) -> None:
    """In the outer levels of a page, the text has frames before and after it."""
    for child in region.elements():
        is_outside = not parts[0].index <= child.index <= parts[-1].index
        is_note = region is not attempt.body and link_density(child) < MAX_PROSE_LINK_DENSITY
        if is_outside and _is_frame(child, attempt) and not is_note:
            attempt.discard(child, _FRAME)


def _clear_names(region: Element, attempt: Attempt) -> None:
    """In a manual, "sidebar", "header" and "date" are parts of the text or its subject."""
    size = text_length(region)
    pending = [region]
    for parent in pending:
        for element in parent.children:
            if type(element) is not Element:
                continue
            if _is_control(element, size):
                attempt.discard(element, _FRAME)
                continue
            pending.append(element)
            if element.names and not _keeps_names(element):
                element.names = ""
            if element.tag == "aside" and not element.names:
                element.tag = "div"


def _is_control(element: Element, size: int) -> bool:
    """A form, a menu, or a table of contents of any length. `size` is that of the whole text."""
    if element.tag == "form":
        return text_length(element) < MOST * size
    if element.tag in ("ul", "ol") and not element.is_within("li"):
        is_contents = text_length(element) * _NEARLY_ALL < element.fragment_link_length
        if is_contents and len(element.elements()) > NEAR:
            return True
    word = _box_word(element.classes) if element.names and element.tag in _BOX_TAGS else None
    if word is None or (text_length(element) >= MOST * size and word != "toc"):
        return False
    return link_density(element) > MOST or (word != "toc" and not prose_length(element))


def _keeps_names(element: Element) -> bool:
    """Whether the other rules still need them, to judge a control or a closed tab."""
    attrs = element.attrs
    if "hidden" in attrs or "aria-hidden" in attrs or "none" in (attrs.get("style") or ""):
        return True
    if element.tag in HEADING_TAGS or not _frame_word(element.names):
        return False
    if _control_word(element.classes):
        return True
    if is_named_after_heading(element):
        return False
    return bool(_control_word(element.names)) or (
        link_density(element) > MOST and element.tag in ("div", "aside", "ul")
    )


HOOKS = Hooks(begin=(_take_whole,)) + WHOLE
