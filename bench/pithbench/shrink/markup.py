"""A page's tree as spans of its source.

Parsing and serialising a page would mend the broken markup that is often the cause being looked
for, so cuts are made in the source itself. The tree only suggests where to cut: were it wrong, a
cut would be wasted, but the result no less true.
"""

import re
from collections import Counter
from dataclasses import dataclass

Span = tuple[int, int]

TEXT = "#text"
COMMENT = "#comment"
DOCTYPE = "#doctype"

_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"}
    | {"source", "track", "wbr"}
)
_RAW_TEXT_END = {
    tag: re.compile(f"</{tag}", re.IGNORECASE) for tag in ("script", "style", "textarea", "title")
}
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
# Whatever is left unclosed runs to the end of the page, so the search never backs up.
_TOKEN = re.compile(
    r"""(?P<doctype><!doctype[^>]*>?)
    | (?P<comment><!--.*?(?:-->|\Z) | <[!?][^>]*>?)
    | <(?P<slash>/?)(?P<tag>[a-z][^\s/>]*)(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*+>?
    | .[^<]*""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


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
    nodes = []
    stack: list[Node] = []
    open_tags: Counter[str] = Counter()

    def close(end: int) -> Node:
        node = stack.pop()
        open_tags[node.tag] -= 1
        node.inner_end = node.end = end
        return node

    position = 0
    while token := _TOKEN.match(html, position):
        start, position = token.span()
        tag = (token["tag"] or "").lower()
        if token["slash"] and open_tags[tag]:
            while (closed := close(start)).tag != tag:
                pass
            closed.end = position
            continue
        opens = tag and not token["slash"]
        while opens and stack and stack[-1].tag in _ENDS.get(tag, ()):
            close(start)
        name = tag if opens else _leaf_name(token)
        node = Node(name, stack[-1] if stack else None, len(stack), start, *[position] * 3)
        nodes.append(node)
        if opens and tag not in _VOID and not token[0].endswith("/>"):
            stack.append(node)
            open_tags[tag] += 1
            if tag in _RAW_TEXT_END:
                found = _RAW_TEXT_END[tag].search(html, position)
                position = found.start() if found else len(html)
    while stack:
        close(len(html))
    return nodes


def _leaf_name(token: re.Match[str]) -> str:
    if token["doctype"]:
        return DOCTYPE
    return COMMENT if token["comment"] or token["slash"] else TEXT


def without(html: str, spans: list[Span]) -> str:
    """The spans may overlap, and come in any order."""
    pieces = []
    position = 0
    for start, end in sorted(spans):
        pieces.append(html[position:start])
        position = max(position, end)
    return "".join([*pieces, html[position:]])
