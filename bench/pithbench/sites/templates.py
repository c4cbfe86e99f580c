"""Divide a host's pages by their template."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pithbench.markup.document import BLOCK_TAGS
from pithbench.sites import selectors
from pithbench.sites.evidence import Evidence

MAX_TEMPLATES = 12
# The frame of some pages is the named boxes that this share of them have.
FRAME_SHARE = 0.8
# Pages have a template of their own if the others have less than this share of their frame.
MAX_SHARED = 0.3


def find_templates(pages: Sequence[Evidence]) -> Iterator[list[int]]:
    """The indexes of each template's pages. They have a box that those of later ones lack."""
    boxes = list(map(named_boxes, pages))
    pending, count = [list(range(len(pages)))] if pages else [], 1
    while pending:
        group = pending.pop()
        if count < MAX_TEMPLATES and (part := _most_distinct(boxes, group)):
            pending += [[at for at in group if at not in part], part]
            count += 1
        else:
            yield group


def named_boxes(page: Evidence) -> dict[str, float]:
    """The selectors of its block-level elements that have a name, with their costs."""
    return {
        element.tag + name: selectors.cost(element.tag, name)
        for element in page.elements
        if element.tag in BLOCK_TAGS
        for name in element.names
    }


def _most_distinct(boxes: Sequence[dict[str, float]], pages: list[int]) -> list[int]:
    """Of the groups of pages that have some box, the one least like the rest, if any is."""
    holders: dict[str, list[int]] = {}
    for at in pages:
        for box in boxes[at]:
            holders.setdefault(box, []).append(at)
    groups = {tuple(group) for group in holders.values() if 1 < len(group) < len(pages)}

    def shared(inside: Sequence[int]) -> float:
        """The share of a frame that the other side has, in whichever direction that is more."""
        outside = [at for at in pages if at not in inside]
        shares = []
        for own, other in ((inside, outside), (outside, inside)):
            counts = Counter(box for at in own for box in boxes[at])
            frame = {box for box, count in counts.items() if count >= FRAME_SHARE * len(own)}
            found = [len(frame & boxes[at].keys()) for at in other]
            shares.append(sum(found) / len(found) / max(len(frame), 1))
        return max(shares)

    share, best = min(((shared(group), group) for group in groups), default=(1, ()))
    return list(best) if share < MAX_SHARED else []
