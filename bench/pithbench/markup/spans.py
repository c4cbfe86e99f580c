"""A page's tree as spans of its source.

Parsing and serialising a page would mend the broken markup that is often the cause being looked
for, so cuts are made in the source itself. The tree only suggests where to cut: a mistake in it
wastes a cut, but cannot make the result wrong.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pithbench.markup.tokens import tokenize

Span = tuple[int, int]

TEXT = "#text"
COMMENT = "#comment"
DOCTYPE = "#doctype"
_LEAVES = {"text": TEXT, "comment": COMMENT, "end": COMMENT, "doctype": DOCTYPE}

VOID_TAGS = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"}
    | {"source", "track", "wbr"}
)
_RAW_TEXT = ("script", "style", "textarea", "title")
# The open elements that a start tag ends, where their end tags are left out.
_ENDS = {
    "body": ("head",),
    "p": ("p",),
    "li": ("li", "p"),
    "dt": ("dt", "dd", "p"),
    "dd": ("dt", "dd", "p"),
    "option": ("option",),
    "td": ("td", "th", "p"),
    "th": ("td", "th", "p"),
    "tr": ("td", "th", "tr", "p"),
}


@dataclass(eq=False, slots=True)
class Node:
    """An element's start tag runs from `start` to `inner_start`; its end tag may be empty."""

    tag: str
    parent: "Node | None"
    depth: int
    start: int
    inner_start: int
    inner_end: int
    end: int

    @property
    def is_element(self) -> bool:
        return not self.tag.startswith("#")


def parse(html: str) -> list[Node]:
    """Every node, in source order. An end tag that closes nothing counts as a comment."""
    return list(scan(html))


def scan(html: str) -> Iterator[Node]:
    """Each node as it starts. An element's end is filled in when it is reached."""
    stack: list[Node] = []
    open_tags: Counter[str] = Counter()

    def close(end: int) -> Node:
        node = stack.pop()
        open_tags[node.tag] -= 1
        node.inner_end = node.end = end
        return node

    for kind, tag, markup, start in tokenize(html, _RAW_TEXT):
        end = start + len(markup)
        if kind == "end" and open_tags[tag]:
            while (closed := close(start)).tag != tag:
                pass
            closed.end = end
        elif kind != "raw":
            while kind == "start" and stack and stack[-1].tag in _ENDS.get(tag, ()):
                close(start)
            name = _LEAVES.get(kind, tag)
            yield (node := Node(name, stack[-1] if stack else None, len(stack), start, *[end] * 3))
            if kind == "start" and tag not in VOID_TAGS and not markup.endswith("/>"):
                stack.append(node)
                open_tags[tag] += 1
    while stack:
        close(len(html))


def without(html: str, spans: list[Span]) -> str:
    """The spans may overlap, and come in any order."""
    pieces = []
    position = 0
    for start, end in sorted(spans):
        pieces.append(html[position:start])
        position = max(position, end)
    return "".join([*pieces, html[position:]])
