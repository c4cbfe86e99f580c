"""What several repairs need to know about a page."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from selectolax.lexbor import LexborNode

from ..dom.tree import Element
from ..extract.attempt import Attempt
from ._prose import plain_length

STORY_TAGS = ("article", "main")

_T = TypeVar("_T")


def once_per_attempt(function: Callable[[Attempt], _T]) -> Callable[[Attempt], _T]:
    @wraps(function)
    def remembered(attempt: Attempt) -> _T:
        if function not in attempt.memo:
            attempt.memo[function] = function(attempt)
        result: _T = attempt.memo[function]
        return result

    return remembered


def find_all(nodes: list[LexborNode], attempt: Attempt) -> list[Element]:
    """The body's copies of lexbor's nodes, outer ones first. Reads only the way to them."""
    wanted, way = {node.mem_id for node in nodes}, _lineage(nodes)
    elements = [attempt.body] if nodes else []
    for element in elements:
        elements += [child for child in element.elements() if _is_among(child, way)]
    return [element for element in elements[1:] if _is_among(element, wanted)]


def holds_headline(element: Element, attempt: Attempt) -> bool:
    """Whether it is or held a first-level heading, even one since removed as the title."""
    return _is_among(element, _headline_holders(attempt))


def holds_main(element: Element, attempt: Attempt) -> bool:
    """Whether it is or holds what the page calls its main content."""
    return _is_among(element, _main_holders(attempt))


def holds_landmark(element: Element, attempt: Attempt) -> bool:
    return holds_headline(element, attempt) or holds_main(element, attempt)


def page_share(element: Element, attempt: Attempt) -> float:
    """The element's share of the page's text outside links."""
    return plain_length(element) / max(1, _page_length(attempt))


def surviving(attempt: Attempt) -> list[Element]:
    """The article's elements, in document order."""
    return [element for element in attempt.elements if element.parent is not None]


@once_per_attempt
def _page_length(attempt: Attempt) -> int:
    """Asks lexbor, because measuring the body would copy the parts that are then pruned."""
    links = "".join(link.text() for link in attempt.source.css("a"))
    return len(" ".join(attempt.source.text().split())) - len(" ".join(links.split()))


@once_per_attempt
def _headline_holders(attempt: Attempt) -> set[int]:
    return _lineage(attempt.source.css("h1"))


@once_per_attempt
def _main_holders(attempt: Attempt) -> set[int]:
    return _lineage(attempt.source.css("main, [role=main], [itemprop~=articleBody]"))


def _lineage(nodes: list[LexborNode]) -> set[int]:
    """The addresses of lexbor's nodes and of their ancestors."""
    found = set()
    for start in nodes:
        node: LexborNode | None = start
        while node is not None and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found


def _is_among(element: Element, addresses: set[int]) -> bool:
    return element.source is not None and element.source.mem_id in addresses
