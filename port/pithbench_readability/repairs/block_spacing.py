"""The words of adjacent blocks run together where the markup has no space between them."""

from ..dom.tree import BREAKING_TAGS, Element
from ..extract.attempt import Attempt, Hooks


def _separate_blocks(attempt: Attempt) -> None:
    """Put a line break between two texts that only the edge of a block divides."""
    breaks: dict[Element, set[int]] = {}
    touching = False  # whether the last text ended without whitespace
    edge: tuple[Element, int] | None = None  # the first one since that text
    path = [(attempt.article, iter(attempt.article.children))]
    while path:
        parent, children = path[-1]
        for child in children:
            if type(child) is Element:
                if touching and edge is None and child.tag in BREAKING_TAGS:
                    edge = parent, child.index
                path.append((child, iter(child.children)))
                break
            if child:
                if edge is not None and not child[0].isspace():
                    breaks.setdefault(edge[0], set()).add(edge[1])
                touching, edge = not child[-1].isspace(), None
        else:
            path.pop()
            if touching and edge is None and path and parent.tag in BREAKING_TAGS:
                edge = path[-1][0], parent.index + 1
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
