"""Whether an element is running text, by where it stands and how it reads, whatever its name."""

from itertools import islice
from typing import Final

from ..dom.measure import link_density, text_length
from ..dom.tree import BREAKING_TAGS, HEADING_TAGS, Element, Node
from ._prose import (
    FAR,
    FEW_WORDS,
    MOST,
    NEAR,
    ends_as_sentence,
    neighbours,
    plain_length,
    prose_length,
    reads_as_text,
)
from ._words import intruder_word, leading_heading, names_furniture, word_finder

_header_word: Final = word_finder("header")
_TEXT_TAGS: Final = frozenset({"p", "blockquote", "dl", "ul", "ol", "table", "figure", "pre"})
_PART_TAGS: Final = frozenset({"li", "dt", "dd", "figcaption", "summary"})


def place_in_text(element: Element) -> str | None:
    """How it belongs to the text around it, if it does."""
    if element.tag not in BREAKING_TAGS:
        return _place_in_line(element)
    if element.tag in _PART_TAGS:
        return "it is an item of the text" if _is_item(element) else None
    if _is_subheading(element):
        # A section's own header is named like the site's.
        if _header_word(element.names) and not intruder_word(element.names):
            return "it is the header of a section" if _opens_section(element) else None
        follows = _is_paragraph if intruder_word(element.names) else reads_as_text
        if element.tag in HEADING_TAGS or not names_furniture(element.names):
            is_above_text = any(map(follows, neighbours(element)[1][:NEAR]))
            return "it is a heading before a paragraph" if is_above_text else None
    return "it is prose among paragraphs" if _is_prose_among_paragraphs(element) else None


def text_beside(element: Element) -> tuple[int, int]:
    """How much text of the same line stands just before an inline element, and just after it."""
    before = after = 0
    for one in (element, *islice(element.ancestors(), NEAR)):
        if one.parent is None or one.tag in BREAKING_TAGS:
            break
        nodes, index = one.parent.children, one.index
        before += _line_length(nodes[max(0, index - NEAR) : index][::-1], element)
        after += _line_length(nodes[index + 1 : index + 1 + NEAR], element)
    return before, after


def is_among_paragraphs(element: Element) -> bool:
    return any(_paragraphs_beside(element))


def _line_length(nodes: list[Node], element: Element) -> int:
    total = 0
    for node in nodes:
        if isinstance(node, str):
            total += len(node.strip())
        elif node.tag in BREAKING_TAGS:
            break
        # Neither a link nor more of the same shows that there is a sentence.
        elif node.tag != "a" and node.classes != element.classes:
            total += plain_length(node)
    return total


def _place_in_line(element: Element) -> str | None:
    before, after = text_beside(element)
    if before + after >= FEW_WORDS:
        # Named furniture that trails a sentence, with links of its own, is a row of buttons.
        if after or not names_furniture(element.names) or not link_density(element):
            return "it is part of a sentence"
        return None
    if before and after and not text_length(element) and element.text():
        return "it is the space between two words"
    block = next(
        (one for one in islice(element.ancestors(), NEAR) if one.tag in BREAKING_TAGS), None
    )
    if block is None or len(block.children) > FAR or not plain_length(element):
        return None
    is_paragraph = block.source is not None and block.source.tag == "p" and reads_as_text(element)
    if names_furniture(element.names) and not (before or after or is_paragraph):
        return None
    if is_paragraph and not names_furniture(element.names):
        return "it is most of a paragraph"
    return "it is part of a line of the text" if _is_line_of_text(block) else None


def _is_line_of_text(block: Element) -> bool:
    if block.tag in ("td", "th") or block.tag in _PART_TAGS:
        return block.tag in ("td", "th") or _is_item(block)
    if block.tag in HEADING_TAGS:
        return any(map(reads_as_text, neighbours(block)[1]))
    before, after = _paragraphs_beside(block)
    return (before and after) or ((before or after) and ends_as_sentence(block))


def _is_item(item: Element) -> bool:
    """Whether it is more than a link, in a list or figure that stands beside a paragraph."""
    if item.parent is None or not plain_length(item):
        return False
    if names_furniture(item.names) and not (item.parent.tag == "ol" or ends_as_sentence(item)):
        return False
    return any(map(is_among_paragraphs, islice(item.ancestors(), NEAR)))


def _opens_section(header: Element) -> bool:
    return any(plain_length(one) >= FEW_WORDS for one in neighbours(header)[1][:NEAR])


def _is_subheading(element: Element) -> bool:
    heading = leading_heading(element)
    if heading is None or heading.tag == "h1" or not text_length(heading):
        return False
    return text_length(element) - heading.length <= FEW_WORDS


def _is_prose_among_paragraphs(element: Element) -> bool:
    is_sentence = element.tag == "p" and plain_length(element) > 0 and ends_as_sentence(element)
    if is_sentence and not names_furniture(element.names):
        return True
    before, after = _paragraphs_beside(element)
    if not (before or after) or not plain_length(element):
        return False
    if names_furniture(element.names):
        # A promotion asks for a click, and a note on the author or the rights comes last.
        return before and after and element.tag == "p" and not element.link_length
    blocks = [one.tag for one in element.elements() if one.tag in BREAKING_TAGS]
    if element.tag in _TEXT_TAGS or not blocks or (blocks == ["p"] and ends_as_sentence(element)):
        return link_density(element) < MOST and ((before and after) or reads_as_text(element))
    if intruder_word(element.names) and element.source and element.source.css_first("form, input"):
        return False
    if before and after and not intruder_word(element.names):
        return reads_as_text(element)
    is_story_part = (before and after) or element.is_within("article", 2)
    return is_story_part and prose_length(element) > MOST * element.length


def _opens_with_paragraph(wrapper: Element) -> bool:
    return wrapper.tag == "div" and any(map(_is_paragraph, wrapper.elements()[:1]))


def _paragraphs_beside(element: Element) -> tuple[bool, bool]:
    """Whether a paragraph stands shortly before it, and shortly after. Looks past lone wrappers."""
    for one in (element, *islice(element.ancestors(), NEAR)):
        before, after = neighbours(one)
        # The parts of a body may each have a wrapper.
        if all(any(map(_opens_with_paragraph, side)) for side in ([one], before, after)):
            return True, True
        if before or after:
            return _has_paragraph(before, one), _has_paragraph(after, one)
    return False, False


def _has_paragraph(siblings: list[Element], element: Element) -> bool:
    if element.tag == "section":
        return any(one.tag in ("p", "section") and prose_length(one) for one in siblings)
    return any(map(_is_paragraph, siblings))


def _is_paragraph(element: Element) -> bool:
    return element.tag == "p" and reads_as_text(element)
