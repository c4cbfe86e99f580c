"""What the elements in and around a block say of it."""

from zlib import crc32

import numpy as np

from ..arrays import Array, inherit, nearest, running
from ..page.layout import FULL_LINK, LOCAL_LINK, Layout
from ..page.outline import Outline

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_HELD = {
    "pictures": {"img", "picture"},
    "controls": {"input", "button", "select", "textarea"},
    "links": {"a"},
}
_DIGITS = b"0123456789"


def markup_features(layout: Layout, outline: Outline) -> dict[str, Array]:
    parent, is_link = layout.parent, layout.has_tag({"a"})
    link = nearest(parent, is_link)[layout.holder]
    levels = np.array([_LEVELS.get(tag, 0) for tag in layout.tags])[layout.tag]
    return {
        "share in links": outline.share_of(link > 0),
        "share in links within the page": outline.share_of(layout.flags[link] & LOCAL_LINK > 0),
        "share in links with full addresses": outline.share_of(layout.flags[link] & FULL_LINK > 0),
        "text nodes": np.bincount(outline.piece_block),
        "heading level": levels[nearest(parent, levels > 0)[outline.owner]],
        "is a whole table or code": outline.is_whole,
        "depth": inherit(parent, np.arange(len(parent)).clip(max=1), np.add)[outline.owner],
    }


def container_features(
    layout: Layout, outline: Outline, containers: dict[str, Array], paths: Array
) -> dict[str, Array]:
    before = running(np.array([*map(layout.has_tag, _HELD.values()), layout.tag >= 0]))
    twins, earlier = _twins(paths, outline.end > outline.start)
    found = {"elements of the same path": twins[outline.owner]}
    for name, element in containers.items():
        start = outline.start[element]
        blocks = outline.end[element] - start
        held = (before[:, layout.element_end[element]] - before[:, element]) / blocks
        for what, counts in zip([*_HELD, "elements"], held, strict=True):
            found[f"{what} a block in {name}"] = counts
        found[f"elements like {name}"] = twins[element]
        found[f"earlier elements like {name}"] = earlier[element]
        found[f"place in {name}"] = (np.arange(len(element)) - start) / blocks
    return found


def _twins(paths: Array, has_text: Array) -> tuple[Array, Array]:
    """For each element, how many with text have its path, and how many of them come before it."""
    order = np.argsort(paths * has_text, kind="stable")
    ordered = (paths * has_text)[order]
    first = np.searchsorted(ordered, ordered)
    twins, earlier = np.zeros((2, len(paths)))
    twins[order] = np.searchsorted(ordered, ordered, "right") - first
    earlier[order] = np.arange(len(paths)) - first
    return twins, earlier


def path_numbers(layout: Layout) -> Array:
    """Equal for elements that have the same tags and first classes from the body down."""
    firsts = (name.partition("\t")[0].lstrip().partition(" ")[0] for name in layout.names)
    classes = np.array([crc32(first.encode().translate(None, _DIGITS)) for first in firsts])
    tags = np.array([crc32(tag.encode()) for tag in layout.tags])
    steps = classes[layout.name] ^ tags[layout.tag]
    steps[0] = 0
    return inherit(layout.parent, steps, np.add)
