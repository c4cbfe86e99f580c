"""CSS paths to the elements of the page as it was written."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..extract.trace import ORIGIN_ATTRIBUTE

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")


class Paths:
    """Numbers the document's elements in order, and marks each with its number."""

    def __init__(self, document: LexborHTMLParser) -> None:
        nodes = document.css("*")
        numbers = {node.mem_id: number for number, node in enumerate(nodes)}
        parents = [numbers.get(node.parent.mem_id) if node.parent else None for node in nodes]
        kinds = [(parent, node.tag) for parent, node in zip(parents, nodes, strict=True)]
        totals = Counter(kinds)
        ids = Counter((node.id or "").lower() for node in nodes)
        seen: Counter[tuple[int | None, str | None]] = Counter()
        self._steps: list[tuple[int | None, str]] = []
        for number, (node, kind) in enumerate(zip(nodes, kinds, strict=True)):
            seen[kind] += 1
            identifier = node.id or ""
            if _PLAIN_NAME.fullmatch(identifier) and ids[identifier.lower()] == 1:
                self._steps.append((None, f"{_tag(node)}#{identifier}"))
            elif node.tag == "body":
                self._steps.append((None, "body"))
            else:
                position = f":nth-of-type({seen[kind]})" if totals[kind] > 1 else ""
                self._steps.append((kind[0], f"{_tag(node)}{_first_class(node)}{position}"))
            node.attrs[ORIGIN_ATTRIBUTE] = str(number)

    def to(self, number: int) -> str:
        """A selector for that element alone, from the body or the nearest unique id."""
        steps = []
        current: int | None = number
        while current is not None:
            current, step = self._steps[current]
            steps.append(step)
        return " > ".join(reversed(steps))


def _tag(node: LexborNode) -> str:
    return re.sub(r"[^\w-]", r"\\\g<0>", node.tag or "")


def _first_class(node: LexborNode) -> str:
    names = (node.attrs.get("class") or "").split(" ")
    return next((f".{name}" for name in names if _PLAIN_NAME.fullmatch(name)), "")
