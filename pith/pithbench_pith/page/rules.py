"""Which pieces of a page the rules of readability-plus keep. The model takes that as advice."""

from bisect import bisect_left
from collections import defaultdict
from typing import Final

import numpy as np

from pithbench_readability.dom.tree import Element, Node

from ..arrays import Array, nearest
from .layout import HIDDEN, MEDIA_TAGS, Layout
from .outline import Outline

# An aside leaves a sentence behind, or at least half of its block.
_MIN_SENTENCE: Final = 40
_MAX_ASIDE_SHARE: Final = 0.5


def find_pieces(pieces: list[str], texts: list[str]) -> list[int]:
    """Find the article's text nodes among the page's.

    A text that the page has once is certain. Each other goes to its nearest copy after the text
    before it, or, at the article's start, before the first certain one.
    """
    places, wanted = defaultdict(list), set(texts)
    for index, piece in enumerate(pieces):
        if piece in wanted:
            places[piece].append(index)
    copies = [places[text] for text in texts if text in places]
    first = next((at for at, found in enumerate(copies) if len(found) == 1), 0)
    kept: list[int] = []
    for found in copies[first:]:
        after = bisect_left(found, kept[-1] + 1) if kept else 0
        kept.append(found[min(after, len(found) - 1)])
    following = kept[0] if kept else 0
    for found in reversed(copies[:first]):
        following = found[max(bisect_left(found, following) - 1, 0)]
        kept.append(following)
    return kept


def texts_and_pictures(article: Element) -> tuple[list[str], set[str]]:
    texts, pictures = [], set()
    pending: list[Node] = [article]
    while pending:
        node = pending.pop()
        if type(node) is not Element:
            texts.append(node)
            continue
        pending += node.children[::-1]
        if node.tag in MEDIA_TAGS:
            pictures.add(node.attrs.get("src") or "")
    return texts, pictures


def asides(layout: Layout, outline: Outline, advised: Array, kept_texts: set[str]) -> Array:
    """The pieces that are hidden in a visible block, or that the rules cut from one they keep."""
    block = outline.piece_block
    cut = ~advised & ((outline.share_of(advised) > 0) & ~outline.is_whole)[block]
    cut[cut] = [layout.pieces[at] not in kept_texts for at in np.flatnonzero(cut).tolist()]
    hidden = nearest(layout.parent, layout.flags & HIDDEN > 0)[layout.holder]
    found: Array = cut | (~advised & (hidden > outline.owner[block]))
    left = np.bincount(block, outline.piece_size * ~found)
    found &= ((left >= _MIN_SENTENCE) | (outline.share_of(found) < _MAX_ASIDE_SHARE))[block]
    return found
