"""Hashed names and words, each of which speaks for a range of blocks."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, ranges
from ..page.layout import Layout
from ..page.outline import Outline
from .hashing import hashed_words, with_pairs

SLOTS = 1 << 20

_LEADING_CHARACTERS = 60
# A name means one thing on a line, another on a box, and little on the whole page.
_SMALL_BLOCKS, _LARGE_SHARE = 3, 0.5
_SALT = 0x9E3779B1


@dataclass(frozen=True)
class Terms:
    slot: Array
    start: Array
    end: Array

    def scores(self, weights: Array, blocks: int) -> Array:
        """For each block, the sum of the weights of the terms that cover it."""
        values = weights[self.slot]
        steps = np.bincount(self.start, values, blocks + 1)
        return np.cumsum(steps - np.bincount(self.end, values, blocks + 1))[:-1]


def name_terms(words: tuple[Array, Array], layout: Layout, outline: Outline) -> Terms:
    """`words` are those of the layout's names. A small part of a block has no say."""
    hashes, rows = with_pairs(*words)
    counts = np.bincount(rows, minlength=len(layout.names))
    blocks = outline.end - outline.start
    speaks = (blocks > 0) & (np.arange(len(blocks)) <= outline.owner[outline.start])
    speaks |= blocks > 1
    elements = np.flatnonzero(speaks & (outline.share > 0))
    name = layout.name[elements]
    hashes = hashes[ranges((np.cumsum(counts) - counts)[name], counts[name])]
    element = np.repeat(elements, counts[name])
    large = outline.share[element] > _LARGE_SHARE
    scale = np.where(large, 1, np.where(blocks[element] <= _SMALL_BLOCKS, 2, 3))
    slots = np.concatenate([hashes[~large], hashes + _SALT * scale])
    element = np.concatenate([element[~large], element])
    return _terms(slots, outline.start[element], outline.end[element])


def word_terms(texts: list[str], size: Array, is_heading: Array, section_end: Array) -> Terms:
    """A block's first words speak for it, and a heading's for its section too."""
    starts = [text[:_LEADING_CHARACTERS] for text in texts]
    hashes, block = with_pairs(*hashed_words(starts, digits=True))
    is_short, heads = size[block] <= _LEADING_CHARACTERS, is_heading[block]
    return _terms(
        np.concatenate([hashes + _SALT * is_short, hashes[heads] + 2 * _SALT]),
        np.concatenate([block, block[heads]]),
        np.concatenate([block + 1, section_end[block[heads]]]),
    )


def _terms(hashes: Array, start: Array, end: Array) -> Terms:
    return Terms(*(values.astype(np.int32) for values in (hashes & (SLOTS - 1), start, end)))
