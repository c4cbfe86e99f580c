"""What several repairs need to know about a page."""

from collections.abc import Callable
from functools import wraps
from typing import Final, TypeVar

from selectolax.lexbor import LexborNode

from ..dom.measure import text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt
from ..metadata.claims import one_line
from ._prose import LABEL, PARAGRAPH, plain_length

STORY_TAGS: Final = ("article", "main")

_T = TypeVar("_T")


def once_per_attempt(function: Callable[[Attempt], _T]) -> Callable[[Attempt], _T]:
    @wraps(function)
    def remembered(attempt: Attempt) -> _T:
        if function not in attempt.memo:
            attempt.memo[function] = function(attempt)
        result: _T = attempt.memo[function]
        return result

    return remembered


def tagged(attempt: Attempt, *tags: str) -> list[LexborNode]:
    """lexbor's nodes with these tags, tag by tag."""
    return [node for tag in tags for node in attempt.page.claims.document.tags(tag)]


def matching(attempt: Attempt, *selectors: str) -> list[LexborNode]:
    """lexbor's nodes in the body that match a selector."""
    return attempt.page.claims.document.css(*selectors, within=attempt.source)


def find_all(nodes: list[LexborNode], attempt: Attempt) -> list[Element]:
    """The body's copies of lexbor's nodes, outer ones first. Reads only the way to them."""
    wanted, way = {node.mem_id for node in nodes}, lineage(nodes)
    elements = [attempt.body] if nodes else []
    for element in elements:
        elements += [child for child in element.elements() if is_among(child, way)]
    return [element for element in elements[1:] if is_among(element, wanted)]


@once_per_attempt
def headlines(attempt: Attempt) -> list[LexborNode]:
    return tagged(attempt, "h1")


@once_per_attempt
def main_regions(attempt: Attempt) -> list[LexborNode]:
    return matching(attempt, "main", "[role=main]")


def holds_headline(element: Element, attempt: Attempt) -> bool:
    """Whether it is or held a first-level heading, even one since removed as the title."""
    return is_among(element, _headline_holders(attempt))


def holds_main(element: Element, attempt: Attempt) -> bool:
    """Whether it is or holds what the page calls its main content."""
    return is_among(element, _main_holders(attempt))


def holds_landmark(element: Element, attempt: Attempt) -> bool:
    return holds_headline(element, attempt) or holds_main(element, attempt)


def holds_share(element: Element, share: float, attempt: Attempt) -> bool:
    """Whether the element has more than this share of the page's text outside links."""
    enough = plain_length(element) / share
    # Measuring the page is slow, and its paragraphs alone settle most cases.
    return _paragraphs_length(attempt) < 2 * enough and _page_length(attempt) < enough


@once_per_attempt
def _paragraphs_length(attempt: Attempt) -> int:
    return sum(length for _, length in paragraphs(attempt))


@once_per_attempt
def paragraphs(attempt: Attempt) -> list[tuple[LexborNode, int]]:
    """The page's real paragraphs and their lengths."""
    lengths = ((node, len(node.text(strip=True))) for node in tagged(attempt, "p"))
    return [(node, length) for node, length in lengths if length >= PARAGRAPH]


def is_code_listing(element: Element, attempt: Attempt) -> bool:
    """Whether it wraps preformatted text, and at most a label for each listing besides."""
    if element.source is None or not is_among(element, _listing_holders(attempt)):
        return False
    room = sum(len(listing.text()) + LABEL for listing in element.source.css("pre"))
    return text_length(element) <= room


def surviving(attempt: Attempt) -> list[Element]:
    """The article's elements, in document order."""
    return [element for element in attempt.elements if element.parent is not None]


def lineage(nodes: list[LexborNode]) -> set[int]:
    """The addresses of lexbor's nodes and of their ancestors."""
    found = set()
    for start in nodes:
        node: LexborNode | None = start
        while node is not None and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found


def unpruned_length(node: LexborNode, links: list[LexborNode]) -> int:
    """The length of the text of lexbor's node, less that of these links in it."""
    return len(one_line(node.text())) - len(one_line("".join(link.text() for link in links)))


def is_among(element: Element, addresses: set[int]) -> bool:
    return element.source is not None and element.source.mem_id in addresses


@once_per_attempt
def _page_length(attempt: Attempt) -> int:
    # Measuring the body would copy the parts that are then pruned.
    return unpruned_length(attempt.source, tagged(attempt, "a"))


@once_per_attempt
def _headline_holders(attempt: Attempt) -> set[int]:
    return lineage(headlines(attempt))


@once_per_attempt
def _main_holders(attempt: Attempt) -> set[int]:
    return lineage(main_regions(attempt) + matching(attempt, "[itemprop~=articleBody]"))


@once_per_attempt
def _listing_holders(attempt: Attempt) -> set[int]:
    return lineage(tagged(attempt, "pre"))
