"""A page's blocks: the runs of text between paragraph edges, whole tables and whole code."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pithbench_readability import LimitError

from ..arrays import Array, nearest, running
from .layout import Layout

MAX_BLOCKS = 200_000

# A block belongs to the deepest element that holds this much of it.
_OWNED_SHARE = 0.7
# A table without header cells lays out the page if one of its cells is larger than this.
_MAX_CELL_CHARACTERS = 1000
_MAX_CELL_BLOCKS = 4

_TIGHT_TAGS = frozenset({"pre", "code", "kbd", "math", "sub", "sup", "ruby"})
# A word that ends before a capital, a number or a price, or a number that ends before a word.
_SEAM = re.compile(r"[a-zà-ÿа-я]{2}\0[A-ZÀ-ÞА-Я0-9$€£]|[a-z][.:!?]\0[A-Z$€£]|.?[0-9)%]\0[A-Z$€£]")


@dataclass(frozen=True)
class Outline:
    texts: list[str]
    """For each block, with whitespace collapsed."""
    owner: Array
    """For each block, its element."""
    is_whole: Array
    """For each block, whether it is a table or code."""
    start: Array
    """For each element, its first block."""
    end: Array
    outer: Array
    """For each element, its nearest ancestor with more blocks."""
    share: Array
    """For each element, its share of the page's text."""
    piece_block: Array
    piece_size: Array
    glued: list[int]
    """The pieces that need a space before them, which the page leaves to its style sheet."""

    def share_of(self, pieces: Array) -> Array:
        """The share of each block's text that is in the marked pieces."""
        sizes = np.bincount(self.piece_block, self.piece_size)
        return np.bincount(self.piece_block, self.piece_size * pieces) / sizes


def outline_of(layout: Layout) -> Outline:
    parent, first, last = layout.parent, layout.piece_start, layout.piece_end
    piece_size = np.fromiter(map(len, map(str.strip, layout.pieces)), int)
    before = running(piece_size)
    size = before[last] - before[first]
    wholes = np.flatnonzero(_wholes(layout, size))
    steps = np.bincount(first[wholes] + 1, minlength=len(before))
    inside = np.cumsum(steps - np.bincount(last[wholes], minlength=len(before))) > 0
    starts = layout.edges[~inside[layout.edges]]
    if len(starts) > MAX_BLOCKS:
        raise LimitError(
            f"the page has {len(starts):,} blocks of text, over the limit of {MAX_BLOCKS:,}; "
            "split it or leave it out"
        )
    block = np.cumsum(np.bincount(starts, minlength=len(before))) - 1
    start = block[first]
    end = np.where(last > first, block[last - 1] + 1, start)

    block_size = np.add.reduceat(piece_size, starts)
    owner = layout.holder[np.searchsorted(before, before[starts] + block_size / 2, "right") - 1]
    whole_blocks, outermost = np.unique(start[wholes], return_index=True)
    owner[whole_blocks] = wholes[outermost]
    small = np.arange(len(owner))
    while len(small := small[size[owner[small]] < _OWNED_SHARE * block_size[small]]):
        owner[small] = parent[owner[small]]

    count, glued = end - start, _glued(layout)
    return Outline(
        texts=_texts(layout, starts.tolist(), glued),
        owner=owner,
        is_whole=np.bincount(whole_blocks, minlength=len(owner)) > 0,
        start=start,
        end=end,
        outer=parent[nearest(parent, count[parent] > count)],
        share=size / before[-1],
        piece_block=block[:-1],
        piece_size=piece_size,
        glued=glued,
    )


def without(layout: Layout, outline: Outline, pieces: Array) -> Outline:
    """The same blocks, less the marked pieces."""
    if not pieces.any():
        return outline
    starts = np.flatnonzero(np.diff(outline.piece_block, prepend=-1)).tolist()
    spaced = _spaced(layout, starts, outline.glued, np.flatnonzero(pieces).tolist())
    texts, ends = outline.texts[:], [*starts[1:], len(spaced)]
    for block in set(outline.piece_block[pieces].tolist()):
        texts[block] = _text(spaced[starts[block] : ends[block]])
    return replace(outline, texts=texts, piece_size=outline.piece_size * ~pieces)


def _texts(layout: Layout, starts: list[int], glued: list[int]) -> list[str]:
    spaced = _spaced(layout, starts, glued, [])
    return [_text(spaced[start:end]) for start, end in pairwise([*starts, len(spaced)])]


def _spaced(layout: Layout, starts: list[int], glued: list[int], left_out: list[int]) -> list[str]:
    pieces = layout.pieces[:]
    for index in left_out:
        pieces[index] = ""
    for index in {*layout.spaced, *glued, *layout.edges.tolist()}.difference(starts):
        pieces[index - 1] += " "
    return pieces


def _text(pieces: list[str]) -> str:
    text = "".join(pieces).strip()
    # The only printable whitespace is the space, so most texts need no splitting.
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def _glued(layout: Layout) -> list[int]:
    """Find labels side by side, as in <span>Kettle</span><span>$20</span>."""
    before, after = layout.holder[:-1], layout.holder[1:]
    is_plain = nearest(layout.parent, layout.has_tag(_TIGHT_TAGS)) == 0
    touches = np.ones(len(layout.pieces) + 1, bool)
    touches[layout.spaced] = touches[layout.edges] = False
    apart = (layout.element_end[before] <= after) & is_plain[before] & is_plain[after]
    pieces = layout.pieces
    return [
        at
        for at in (1 + np.flatnonzero(apart & touches[1:-1])).tolist()
        if _SEAM.fullmatch(f"{pieces[at - 1][-2:]}\0{pieces[at][0]}")
    ]


def _wholes(layout: Layout, size: Array) -> Array:
    """Which elements are kept or dropped as one: code, and tables of data."""
    inner_edges = np.searchsorted(layout.edges, layout.piece_end) - np.searchsorted(
        layout.edges, layout.piece_start, "right"
    )
    is_code = layout.has_tag({"pre"}) | (layout.has_tag({"code", "math"}) & (inner_edges > 0))
    found: Array = is_code & (size > 0)
    if "table" not in layout.tags:
        return found
    is_cell = layout.has_tag({"td"})
    is_large = is_cell & ((size > _MAX_CELL_CHARACTERS) | (inner_edges >= _MAX_CELL_BLOCKS))
    kinds = ({"table", "h1"}, {"th", "caption"}, {"tr"}, {"pre"})
    before = running(np.array([is_cell, is_large, *map(layout.has_tag, kinds)]))
    cells, large, foreign, headers, rows, code = before[:, layout.element_end] - before[:, 1:]
    is_grid = (rows > 1) & (cells > rows) & (large == 0)
    is_numbered_code = (code > 0) & (rows == 1) & (cells == 2) & (inner_edges < _MAX_CELL_BLOCKS)
    is_data = (foreign == 0) & ((headers > 0) | is_grid | is_numbered_code)
    found |= layout.has_tag({"table"}) & is_data & (size > 0)
    return found
