"""Step through the elements and text that a page is scored on, without recursion."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from pithbench.score.source import UNREAD_TAGS


def walk(body: LexborNode | None) -> Iterator[tuple[LexborNode, bool]]:
    """Each element and text node as it starts, and each element again, with True, as it ends."""
    pending = [(body, False)] if body else []
    while pending:
        node, is_end = pending.pop()
        if node.is_text_node or is_end:
            yield node, is_end
        elif node.is_element_node and node.tag not in UNREAD_TAGS:
            yield node, False
            pending.append((node, True))
            pending += [(child, False) for child in reversed(list(node.iter(include_text=True)))]
