"""The sets of blocks that a block is judged with: containers, neighbours and look-alikes."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, ratio, running


@dataclass(frozen=True)
class Surroundings:
    size: Array
    spans: dict[str, tuple[Array, Array]]
    """For each block, a range of blocks: its start and its end."""
    groups: dict[str, Array]
    """For each block, the number of its group."""

    def sums(self, values: Array) -> dict[str, Array]:
        """Rows of values, one column a block, summed over each of a block's surroundings."""
        before = running(values)
        sums = {
            name: before.take(end, axis=1) - before.take(start, axis=1)
            for name, (start, end) in self.spans.items()
        }
        for name, group in self.groups.items():
            sums[name] = np.array([np.bincount(group, row)[group] for row in values])
        return sums


def window(count: int, before: int, after: int) -> tuple[Array, Array]:
    """From `before` blocks back up to, but not with, the block `after` ahead."""
    index = np.arange(count)
    return np.minimum(np.maximum(index - before, 0), count), np.minimum(index + after, count)


def shifted(values: Array, by: int) -> Array:
    """Each block's neighbour's value, or -1 past the page's ends."""
    padding = np.full(abs(by), -1.0)
    padded = np.concatenate([padding, values, padding])
    return padded[abs(by) + by :][: len(values)]


def gaps(marked: Array, size: Array) -> tuple[Array, Array]:
    """The text between each block and the marked block before it, and after it; -1 if none."""
    index, before = np.arange(len(marked)), running(size)
    places = np.concatenate([[-1], np.flatnonzero(marked), [len(marked)]])
    previous = places[np.searchsorted(places, index) - 1]
    following = places[np.searchsorted(places, index, "right")]
    return (
        np.where(previous < 0, -1, before[index] - before[previous + 1]),
        np.where(following == len(marked), -1, before[following] - before[index + 1]),
    )


def share_before(amounts: Array) -> Array:
    return ratio(np.cumsum(amounts) - amounts / 2, amounts.sum())
