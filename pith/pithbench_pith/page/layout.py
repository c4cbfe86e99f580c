"""One walk over a page, which turns its tree into arrays and its text into blocks."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Final

import numpy as np
from selectolax.lexbor import LexborNode

from pithbench_readability.dom.tree import BREAKING_TAGS
from pithbench_readability.dom.visibility import hiding_style

from ..arrays import Array

# What these hold is not text that a reader sees.
OPAQUE_TAGS: Final = frozenset({
    "audio", "canvas", "datalist", "embed", "iframe", "noembed", "noframes", "object", "select",
    "svg", "template", "textarea", "title", "video",
})  # fmt: skip
MEDIA_TAGS: Final = frozenset({"img", "video", "audio"})
HIDDEN, MUTED, LOCAL_LINK, FULL_LINK = 1, 2, 4, 8

_NAMING: Final = ("id", "role", "itemprop", "data-testid", "data-component")
_TELLING: Final = frozenset({*_NAMING, "hidden", "aria-hidden", "style"})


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
    pieces: list[str] = []
    holders: list[int] = []
    spaced: list[int] = []
    tags, names = {"body": 0}, {"": 0}
    # By lexbor's number for a tag: its place in `tags`, its name, and whether its content is read.
    known: dict[int, tuple[int, str, bool]] = {}
    parents, tag_places, starts = [0], [0], [0]
    element_ends, piece_ends, name_places, all_flags = [0], [0], [0], [0]
    path: list[tuple[LexborNode, str]] = []
    index = count = 0
    node = body.first_child
    while node is not None or path:
        if node is None:
            node, tag = path.pop()
            element_ends[index], piece_ends[index] = len(parents), count
            if count > starts[index] and ((attrs := node.attributes) or tag == "a"):
                label, all_flags[index] = _read_attributes(tag, attrs)
                name_places[index] = names.setdefault(label, len(names))
            index = parents[index]
        elif (text := node.text_content) is not None:
            if text.isspace() or not text:
                spaced.append(count)
            else:
                pieces.append(text)
                holders.append(index)
                count += 1
        elif (kind := known.get(node.tag_id)) is not None:
            place, tag, is_read = kind
            path.append((node, tag))
            parents.append(index)
            index = len(starts)
            tag_places.append(place)
            starts.append(count)
            element_ends.append(0)
            piece_ends.append(0)
            name_places.append(0)
            all_flags.append(0)
            node = node.first_child if is_read else None
            continue
        elif node.is_element_node:
            tag = node.tag or ""
            known[node.tag_id] = tags.setdefault(tag, len(tags)), tag, tag not in OPAQUE_TAGS
            continue
        node = node.next
    element_ends[0], piece_ends[0] = len(parents), count
    tag_place, start, end = map(_array, (tag_places, starts, piece_ends))
    is_break = tag_place == tags.get("br", -1)
    is_block = np.array([tag in BREAKING_TAGS for tag in tags])[tag_place] & ~is_break
    edges = np.concatenate([[0], start[is_block], end[is_block]])
    return Layout(
        parent=_array(parents),
        element_end=_array(element_ends),
        piece_start=start,
        piece_end=end,
        flags=_array(all_flags),
        tag=tag_place,
        tags=list(tags),
        name=_array(name_places),
        names=list(names),
        pieces=pieces,
        holder=_array(holders),
        spaced=spaced + end[is_break].tolist(),
        edges=np.flatnonzero(np.bincount(edges)[:count]),
    )


def _array(numbers: list[int]) -> Array:
    return np.fromiter(numbers, int, len(numbers))


def _read_attributes(tag: str, attrs: dict[str, str | None]) -> tuple[str, int]:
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
    if "hidden" in attrs or (style and hiding_style(style)):
        flags |= HIDDEN
    if attrs.get("aria-hidden") == "true":
        flags |= MUTED
    return f"{label}\t{' '.join([value for name in _NAMING if (value := attrs.get(name))])}", flags
