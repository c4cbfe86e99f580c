"""Make a tree of a page's chosen blocks, with the pictures and cells that go with them."""

from typing import Final

import numpy as np
from selectolax.lexbor import LexborNode

from pithbench_readability.dom.tree import BREAKING_TAGS, Element, Node

from ..arrays import Array, nearest, ratio, running
from .layout import MEDIA_TAGS, OPAQUE_TAGS, Layout
from .outline import Outline

_ROOT_TAGS: Final = frozenset({"body", "div", "section", "article", "main", "td", "form", "center"})
_CELL_TAGS: Final = frozenset({"td", "th"})
_BREAK_TAGS: Final = frozenset({"br", "hr"})
_WRAPPER_TAGS: Final = frozenset({"form", "fieldset", "dialog"})
_DROPPED_ATTRIBUTES: Final = ("style", "hidden", "aria-hidden")
_NEARLY_ALL: Final = 0.9


def content_of(
    body: LexborNode, layout: Layout, outline: Outline, kept: Array, pictures: set[str]
) -> Element:
    """`kept` marks the pieces. `pictures` are the sources that readability-plus keeps."""
    counts = running(kept)
    held = counts[layout.piece_end] - counts[layout.piece_start]
    inside, beside = _media(layout, outline, kept)
    below = running((held > 0) | inside | beside)
    pruner = _Pruner(
        layout, outline, below[layout.element_end] > below[:-1], kept, beside & ~inside, pictures
    )

    may_be_root = layout.has_tag(_ROOT_TAGS) & (held == counts[-1])
    if outline.is_whole[block := outline.piece_block[kept.argmax()]]:
        may_be_root[outline.owner[block] :] = False
    root = np.flatnonzero(may_be_root)[-1]
    pending = [(0, top := Element("div", body))]
    for index, element in pending:
        pending += pruner.prune(index, element)
        if index == root:
            top = element
    content = Element("div").adopt(top.children)
    top.children = []
    pending[0][1].dismantle()
    return content


class _Pruner:
    def __init__(
        self,
        layout: Layout,
        outline: Outline,
        wanted: Array,
        kept: Array,
        doubtful: Array,
        pictures: set[str],
    ) -> None:
        self._wanted: list[bool] = wanted.tolist()
        self._kept: list[bool] = kept.tolist()
        self._doubtful: list[bool] = doubtful.tolist()
        self._element_end: list[int] = layout.element_end.tolist()
        self._piece_start: list[int] = layout.piece_start.tolist()
        self._piece_end: list[int] = layout.piece_end.tolist()
        self._pictures, self._glued = pictures, set(outline.glued)

    def prune(self, index: int, element: Element) -> list[tuple[int, Element]]:
        """Drop the element's unwanted children. Return the others, with their numbers."""
        for name in _DROPPED_ATTRIBUTES:
            if name in element.attrs:
                del element.attrs[name]
        if element.tag in _WRAPPER_TAGS:
            element.tag = "div"
        if element.tag in OPAQUE_TAGS:
            element.adopt([_emptied(one) for one in element.elements() if one.tag == "source"])
            return []
        children: list[Node] = []
        further = []
        child, piece = index + 1, self._piece_start[index]
        in_line = False
        for node in element.read():
            if type(node) is not Element:
                is_piece = bool(node) and not node.isspace()
                if node and (not is_piece or self._kept[piece]):
                    children.append(f" {node}" if is_piece and piece in self._glued else node)
                    in_line = in_line or is_piece
                piece += is_piece
                continue
            if self._wanted[child] and (
                not self._doubtful[child] or node.attrs.get("src") in self._pictures
            ):
                children.append(node)
                further.append((child, node))
                in_line = node.tag not in BREAKING_TAGS
            else:
                children += self._remains(node, child, in_line)
                in_line = in_line and node.tag not in BREAKING_TAGS
            child, piece = self._element_end[child], self._piece_end[child]
        element.adopt(children)
        return further

    def _remains(self, element: Element, index: int, in_line: bool) -> list[Node]:
        """What stands for a dropped element, so that columns, lines and words stay apart."""
        piece = self._piece_start[index]
        follows_kept = piece > 0 and self._kept[piece - 1]
        if element.tag in _CELL_TAGS or (element.tag in _BREAK_TAGS and follows_kept):
            return [_emptied(element)]
        if element.tag in BREAKING_TAGS:
            return [Element("br")] if in_line else []
        if piece == self._piece_end[index] and element.source and element.tag not in OPAQUE_TAGS:
            blank = element.source.text()
            return [blank] if blank.isspace() else []
        return []


def _emptied(element: Element) -> Element:
    element.unread = None
    return element


def _media(layout: Layout, outline: Outline, kept: Array) -> tuple[Array, Array]:
    """Which elements are pictures amid kept text, and which beside it. Captions do not count."""
    parent, starts, ends = layout.parent, layout.piece_start, layout.piece_end
    media = np.flatnonzero(layout.has_tag(MEDIA_TAGS))
    figure = nearest(parent, layout.has_tag({"figure"}))[media]
    unit = np.where(figure > 0, figure, media)
    home = nearest(parent, ends > starts)[parent[unit]]
    sizes = running(np.array([outline.piece_size * kept, outline.piece_size]))
    share = ratio(*(sizes[:, ends[home]] - sizes[:, starts[home]]))
    padded = np.concatenate([[0], kept, [0]])
    sides = padded[starts[unit]] + padded[ends[unit] + 1]
    inside, beside = np.zeros((2, len(parent)), bool)
    inside[media] = (share > _NEARLY_ALL) & (sides == 2)
    beside[media] = (share > 0.5) & (sides > 0)
    return inside, beside
