"""Tell running text from labels and links. The repairs share these sizes, in characters."""

import re
from typing import Final

from ..dom.jstext import normalize
from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element

FEW_WORDS: Final = 25
LABEL: Final = 40
PARAGRAPH: Final = 80
BRIEF: Final = 150
STORY: Final = 500

# Levels of the tree: those of mere wrappers, and those of a whole component.
NEAR: Final = 3
FAR: Final = 8

MAX_PROSE_LINK_DENSITY: Final = 0.4
MOST: Final = 0.5

_NOT_PROSE_TAGS: Final = HEADING_TAGS | {"a", "aside", "button", "figure", "footer", "nav"}
_SENTENCE_END: Final = re.compile(r"""[.!?。！？:…]["'”’»)]?\Z""")


def plain_length(element: Element) -> int:
    """The length of the text outside links."""
    return text_length(element) - element.link_length - element.fragment_link_length


def prose_length(element: Element) -> int:
    """The length of the real paragraphs in an element, and of long runs of loose text."""
    total = 0
    text_length(element)
    pending = [element]
    for one in pending:
        if one.length < FEW_WORDS or one.tag in _NOT_PROSE_TAGS:
            continue
        if one.tag == "li" and one.link_length and one.length < STORY:
            continue
        # Full-width commas mark a script that says as much in far fewer characters.
        shortest = FEW_WORDS if one.other_commas else PARAGRAPH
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


def ends_as_sentence(element: Element) -> bool:
    return _SENTENCE_END.search(element.text().rstrip()[-2:]) is not None


def neighbours(element: Element) -> tuple[list[Element], list[Element]]:
    """The few siblings just before the element, and those just after it."""
    nodes, index = element.parent.children if element.parent else [], element.index
    before, after = nodes[max(0, index - FAR) : index], nodes[index + 1 : index + 1 + FAR]
    return (
        [node for node in before if type(node) is Element],
        [node for node in after if type(node) is Element],
    )


def reads_as_text(element: Element) -> bool:
    """A cheap test that also holds before pruning has made paragraphs of loose text."""
    length = text_length(element)
    is_long = length >= (FEW_WORDS if element.other_commas else PARAGRAPH)
    return is_long and link_density(element) < MAX_PROSE_LINK_DENSITY
