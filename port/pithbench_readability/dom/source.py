"""Parse HTML with lexbor, and ask questions of lexbor's nodes."""

from collections.abc import Callable, Iterator
from typing import Final, TypeAlias

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from ..errors import OptionError
from .limits import check_length, parse_trusted, parse_within_limits
from .survey import SourceEdit, Survey

# Readability lists MATH too, but a parsed <math> never has that name in upper case.
PHRASING_TAGS: Final = frozenset({
    "abbr", "audio", "b", "bdo", "br", "button", "cite", "code", "data", "datalist", "dfn", "em",
    "embed", "i", "img", "input", "kbd", "label", "mark", "meter", "noscript", "object", "output",
    "progress", "q", "ruby", "samp", "script", "select", "small", "span", "strong", "sub", "sup",
    "textarea", "time", "var", "wbr", "-text",
})  # fmt: skip
TRANSPARENT_TAGS: Final = frozenset({"a", "del", "ins"})

_REAL_DEPTH: Final = 64

InlineTests: TypeAlias = tuple[Callable[[LexborNode], bool], ...]


def parse_document(
    html: object, content_type: object = None, edits: tuple[SourceEdit, ...] = ()
) -> LexborHTMLParser:
    # With narrower annotations, compiled code would raise its own TypeError first.
    if not isinstance(content_type, str | None):
        raise OptionError(f"content_type must be a str or None, not {type(content_type).__name__}")
    if isinstance(html, bytes | bytearray | memoryview):
        html = html_to_unicode(content_type, bytes(html))[1]
    if not isinstance(html, str):
        raise OptionError(f"html must be a str or bytes, not {type(html).__name__}")
    check_length(html)
    survey, edited = Survey(html, edits), html
    for one in edits:
        if one in survey.needed:
            edited = one.edit(edited)
    return parse_within_limits(edited, survey if edited == html else Survey(edited))


def reparse(body: LexborNode) -> LexborNode:
    """A new body made from this one's markup, which settles nesting that HTML does not allow."""
    return body_of(parse_trusted(f"<!doctype html><{body.tag}>{body.inner_html or ''}"))


def body_of(document: LexborHTMLParser) -> LexborNode:
    body = document.body or document.css_first("frameset")
    assert body is not None, "an HTML parser always makes a body or a frameset"
    return body


def is_phrasing(node: LexborNode, also: InlineTests = ()) -> bool:
    """Whether the node may stand inside a paragraph."""
    pending = [node]
    while pending:
        node = pending.pop()
        tag = node.tag
        if tag in TRANSPARENT_TAGS:
            pending.extend(node.iter(include_text=True))
        elif tag not in PHRASING_TAGS and not any(is_inline(node) for is_inline in also):
            return False
    return True


def has_ancestor(node: LexborNode, tag: str) -> bool:
    ancestor = node.parent
    while ancestor is not None and ancestor.tag != tag:
        ancestor = ancestor.parent
    return ancestor is not None


def nearest(node: LexborNode, count: int) -> list[LexborNode]:
    """That many ancestors, from the parent up."""
    found: list[LexborNode] = []
    while len(found) < count and (parent := node.parent) is not None and parent.is_element_node:
        found.append(node := parent)
    return found


def rename(node: LexborNode, tag: str) -> LexborNode:
    """Put an element with another tag, and the same attributes and children, in its place."""
    renamed = node.parser.create_node(tag)
    for name, value in node.attributes.items():
        renamed.attrs[name] = value or ""
    move_children(node, renamed)
    node.replace_with(renamed, move=True)
    return renamed


def move_children(node: LexborNode, new_parent: LexborNode) -> None:
    while (child := node.first_child) is not None:
        new_parent.insert_child(child, move=True)


def is_inside(node: LexborNode, tag: str) -> bool:
    """As `has_ancestor`, but it looks up only as far as real pages nest, and so is quick."""
    ancestor = node.parent
    for _ in range(_REAL_DEPTH):
        if ancestor is None or ancestor.tag == tag:
            return ancestor is not None
        ancestor = ancestor.parent
    return False


def is_attached(node: LexborNode) -> bool:
    """False if an edit has removed it or a near ancestor from the document."""
    for _ in range(_REAL_DEPTH):
        if (parent := node.parent) is None:
            return node.is_document_node
        node = parent
    return True


def outer(nodes: list[LexborNode], levels: int = 8) -> list[LexborNode]:
    """Leave out of a long list the nodes that are inside that many of the others.

    To read the text of each of thousands of nested nodes would take time in their number squared.
    """
    if len(nodes) <= _REAL_DEPTH:
        return nodes
    members = {node.mem_id for node in nodes}
    counts: dict[int, int] = {}
    for node in nodes:
        way = []
        step: LexborNode | None = node
        while step is not None and step.mem_id not in counts:
            way.append(step.mem_id)
            step = step.parent
        count = 0 if step is None else counts[step.mem_id]
        for address in reversed(way):
            counts[address] = count = count + (address in members)
    return [node for node in nodes if counts[node.mem_id] <= levels]


def following(node: LexborNode, *, skip_inside: bool) -> Iterator[LexborNode]:
    """The nodes after this one, without going into drawings, menus and asides."""
    step = None if skip_inside else node.first_child
    while True:
        while step is None:
            if (step := node.next) is None:
                if (parent := node.parent) is None:
                    return
                node = parent
        node = step
        step = None if node.tag in ("svg", "nav", "aside", "select") else node.first_child
        if not node.is_empty_text_node:
            yield node


def preceding(node: LexborNode) -> Iterator[LexborNode]:
    """The nodes before this one in the body, nearest first."""
    while node.tag != "body":
        if (step := node.prev) is None:
            if (parent := node.parent) is None:
                return
            node = parent
            continue
        while (node := step).tag not in ("svg", "nav") and (last := node.last_child) is not None:
            step = last
        if not node.is_empty_text_node:
            yield node
