"""Sums over ranges and climbs up a tree, for all blocks or elements at once."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def running(values: Array) -> Array:
    """Sums of the first 0, 1, 2… values along the last axis."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    values.cumsum(axis=-1, out=sums[..., 1:])
    return sums


def nearest(parent: Array, marked: Array) -> Array:
    """For each element, the nearest marked one of itself and its ancestors, or else the body."""
    found = np.where(marked, np.arange(len(parent)), parent)
    while (further := found[found]).tobytes() != found.tobytes():
        found = further
    return found


def inherit(parent: Array, values: Array, combine: np.ufunc) -> Array:
    """Combine each element's values with its ancestors'. The body's may count many times."""
    while True:
        combined: Array = combine(values, values.take(parent, axis=0))
        if not np.count_nonzero(parent):
            return combined
        values, parent = combined, parent[parent]


def ratio(above: Array, below: Array | float) -> Array:
    share: Array = above / np.maximum(below, 1e-6)
    return share


def ranges(starts: Array, lengths: Array) -> Array:
    """The numbers of all the ranges, one range after another."""
    numbers: Array = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return numbers + np.arange(len(numbers))
