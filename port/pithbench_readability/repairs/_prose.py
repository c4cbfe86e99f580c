"""Tell running text from labels and links."""

import re

from ..dom.jstext import normalize
from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element

MIN_PROSE_LENGTH = 80
MAX_PROSE_LINK_DENSITY = 0.4

# Full-width commas mark a script that says as much in far fewer characters.
_MIN_DENSE_PROSE_LENGTH = 30
_MAX_TEASER_LENGTH = 500
_MAX_LABEL_LENGTH = 40
_MAX_LISTING_WRAPPERS = 6
_NOT_PROSE_TAGS = HEADING_TAGS | {"a", "aside", "button", "figure", "footer", "nav"}
# Enough to reach past whitespace, a comment and a picture to the next paragraph.
_NEIGHBOURING_NODES = 6
_SENTENCE_END = re.compile(r"""[.!?。！？:]["'”’»)]?\Z""")


def plain_length(element: Element) -> int:
    """The length of the text outside links."""
    return text_length(element) - element.link_length - element.fragment_link_length


def prose_length(element: Element) -> int:
    """The length of the real paragraphs in an element, and of long runs of loose text."""
    total = 0
    pending = [element]
    for one in pending:
        if one.tag in _NOT_PROSE_TAGS or text_length(one) < _MIN_DENSE_PROSE_LENGTH:
            continue
        if one.tag == "li" and one.link_length and one.length < _MAX_TEASER_LENGTH:
            continue
        shortest = _MIN_DENSE_PROSE_LENGTH if one.other_commas else MIN_PROSE_LENGTH
        if one.tag in ("p", "pre"):
            if one.length >= shortest and link_density(one) < MAX_PROSE_LINK_DENSITY:
                total += one.length
            continue
        for child in one.children:
            if type(child) is Element:
                pending.append(child)
            elif len(child) >= shortest and (length := len(normalize(child))) >= shortest:
                total += length
    return total


def is_code_listing(element: Element) -> bool:
    """Whether it wraps preformatted text, and at most a label besides."""
    if element.source is None or element.source.css_first("pre") is None:
        return False
    inner = element
    for _ in range(_MAX_LISTING_WRAPPERS):
        inner = max(inner.elements(), key=text_length, default=inner)
        if inner.tag == "pre":
            return text_length(element) <= inner.length + _MAX_LABEL_LENGTH
    return False


def ends_as_sentence(element: Element) -> bool:
    return _SENTENCE_END.search(element.text().rstrip()[-2:]) is not None


def neighbours(element: Element) -> tuple[list[Element], list[Element]]:
    """The few siblings just before the element, and those just after it."""
    nodes, index = element.parent.children if element.parent else [], element.index
    before = nodes[max(0, index - _NEIGHBOURING_NODES) : index]
    after = nodes[index + 1 : index + 1 + _NEIGHBOURING_NODES]
    return (
        [node for node in before if type(node) is Element],
        [node for node in after if type(node) is Element],
    )


def loose_text_beside(element: Element) -> list[int]:
    """The lengths of the runs of text that touch the element: at most one on each side."""
    nodes, index = element.parent.children if element.parent else [], element.index
    around = nodes[max(0, index - 1) : index + 2]
    return [len(node.strip()) for node in around if isinstance(node, str)]


def reads_as_text(element: Element) -> bool:
    """A cheap test that also holds before pruning has made paragraphs of loose text."""
    return (
        text_length(element) >= MIN_PROSE_LENGTH and link_density(element) < MAX_PROSE_LINK_DENSITY
    )
