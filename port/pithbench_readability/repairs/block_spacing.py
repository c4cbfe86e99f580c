"""The words of adjacent blocks run together where the markup has no space between them."""

from ..dom.tree import BREAKING_TAGS, Element
from ..dom.walk import Walk
from ..extract.attempt import Attempt, Hooks


def _separate_blocks(attempt: Attempt) -> None:
    """Put a line break between two texts that only the edge of a block divides."""
    breaks: dict[Element, set[int]] = {}
    touching = False  # whether the last text ended without whitespace
    edge: tuple[Element, int] | None = None  # the first one since that text
    walk = Walk(attempt.article)
    while (node := walk.next()) is not None or walk.parents:
        if node is None:
            left = walk.leave()
            if touching and edge is None and left.tag in BREAKING_TAGS:
                edge = walk.parent, left.index + 1
        elif type(node) is Element:
            if touching and edge is None and node.tag in BREAKING_TAGS:
                edge = walk.parent, node.index
            walk.enter(node)
        elif node:
            if edge is not None and not node[0].isspace():
                breaks.setdefault(edge[0], set()).add(edge[1])
            touching, edge = not node[-1].isspace(), None
    for parent, places in breaks.items():
        _insert_breaks(parent, places)


def _insert_breaks(parent: Element, places: set[int]) -> None:
    parent.adopt(
        [
            node
            for index, child in enumerate([*parent.children, ""])
            for node in (("\n", child) if index in places else (child,))
        ]
    )


HOOKS = Hooks(finish=(_separate_blocks,))
