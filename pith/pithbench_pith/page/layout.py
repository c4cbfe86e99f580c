"""One walk over a page, which turns its tree into arrays and its text into blocks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from selectolax.lexbor import LexborNode

from pithbench_readability.dom.tree import BREAKING_TAGS
from pithbench_readability.dom.visibility import declares

from ..arrays import Array

# What these hold is not text that a reader sees.
OPAQUE_TAGS = frozenset({
    "audio", "canvas", "datalist", "embed", "iframe", "noembed", "noframes", "object", "select",
    "svg", "template", "textarea", "title", "video",
})  # fmt: skip
MEDIA_TAGS = frozenset({"img", "video", "audio"})
HIDDEN, MUTED, LOCAL_LINK, FULL_LINK = 1, 2, 4, 8

_NAMING = ("id", "role", "itemprop", "data-testid", "data-component")
_TELLING = frozenset({*_NAMING, "hidden", "aria-hidden", "style"})


@dataclass(frozen=True)
class Layout:
    """Elements and pieces are in document order, so an element covers a range of each.

    A piece is a text node that is not blank. Element 0 is the body, which is its own parent.
    """

    parent: Array
    element_end: Array
    piece_start: Array
    piece_end: Array
    flags: Array
    tag: Array
    """For each element, a place in `tags`."""
    tags: list[str]
    name: Array
    """For each element with text, a place in `names`."""
    names: list[str]
    """Classes, then after a tab the id, role and the like."""
    pieces: list[str]
    holder: Array
    """For each piece, its element."""
    spaced: list[int]
    """The pieces that follow a blank node or a line break."""
    edges: Array
    """The pieces that follow the start or end of a paragraph, cell or the like."""

    def has_tag(self, tags: Collection[str]) -> Array:
        found: Array = np.array([tag in tags for tag in self.tags])[self.tag]
        return found


def lay_out(body: LexborNode) -> Layout:
    """This loop is much of pith's time. It keeps no node, which spares the garbage collector."""
    rows: list[int] = []
    pieces: list[str] = []
    holders: list[int] = []
    spaced: list[int] = []
    edges = [0]
    tags, names = {"body": 0}, {"": 0}
    path: list[tuple[LexborNode, str, int, int]] = []
    index, elements, count = 0, 1, 0
    node = body.first_child
    while node is not None or path:
        if node is None:
            node, tag, parent, start = path.pop()
            name = flags = 0
            if count > start:
                label, flags = _read_attributes(tag, node.attributes)
                name = names.setdefault(label, len(names))
            rows += (
                index,
                parent,
                elements,
                start,
                count,
                flags,
                tags.setdefault(tag, len(tags)),
                name,
            )
            if tag in BREAKING_TAGS:
                (spaced if tag == "br" else edges).append(count)
            index = parent
        elif (text := node.text_content) is not None:
            if text.isspace() or not text:
                spaced.append(count)
            else:
                pieces.append(text)
                holders.append(index)
                count += 1
        elif node.is_element_node:
            tag = node.tag or ""
            if tag in BREAKING_TAGS and tag != "br":
                edges.append(count)
            path.append((node, tag, index, count))
            index, elements = elements, elements + 1
            node = None if tag in OPAQUE_TAGS else node.first_child
            continue
        node = node.next
    rows += 0, 0, elements, 0, count, 0, 0, 0
    table = np.array(rows).reshape(elements, -1)
    columns = np.ascontiguousarray(table[np.argsort(table[:, 0])].T)
    return Layout(
        parent=columns[1],
        element_end=columns[2],
        piece_start=columns[3],
        piece_end=columns[4],
        flags=columns[5],
        tag=columns[6],
        tags=list(tags),
        name=columns[7],
        names=list(names),
        pieces=pieces,
        holder=np.array(holders),
        spaced=spaced,
        edges=np.flatnonzero(np.bincount(edges)[:count]),
    )


def _read_attributes(tag: str, attrs: Mapping[str, str | None]) -> tuple[str, int]:
    label, flags = attrs.get("class") or "", 0
    if tag == "a":
        target = attrs.get("href") or "#"
        if target.startswith(("http", "//")):
            flags = FULL_LINK
        elif target.startswith(("#", "javascript:")):
            flags = LOCAL_LINK
    if _TELLING.isdisjoint(attrs):
        return label, flags
    style = attrs.get("style")
    if "hidden" in attrs or (
        style and (declares(style, "display", "none") or declares(style, "visibility", "hidden"))
    ):
        flags |= HIDDEN
    if attrs.get("aria-hidden") == "true":
        flags |= MUTED
    return f"{label}\t{' '.join(filter(None, map(attrs.get, _NAMING)))}", flags
