"""Name the points of a scatter plot so that no name covers another, or a point."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from pithbench.report.export.plots.style import MUTED

# Lengths are in pixels, at the figure's 100 to the inch.
_MARKER_RADIUS = 7
_GAP = 2
_DISTANCES = (10, *range(24, 400, 12))
_ANGLES = sorted(range(0, 360, 15), key=lambda angle: (angle % 180 > 0, angle % 90 > 0))
_LEADER_STEP = 4

Point = tuple[float, float]


def label_points(axes: Axes, points: Sequence[Point], names: Sequence[str]) -> None:
    """Call this last: it fixes the layout, then gives each name the nearest free spot."""
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    axes.set_autoscale_on(False)
    pixels = axes.transData.transform(points)
    markers = [_square(x, y, _MARKER_RADIUS) for x, y in pixels]
    labels: list[Bbox] = []
    leaders: list[Bbox] = []
    to_data = axes.transData.inverted()

    # Points in a crowd have the fewest spots, so they choose first.
    distances = np.linalg.norm(pixels[:, None] - pixels, axis=2)
    for index in np.argsort(-(1 / (1 + distances)).sum(axis=1), kind="stable"):
        x, y = pixels[index]
        text = axes.text(0, 0, names[index], ha="center", va="center", size=8.5)
        text.set_bbox({"color": "white", "alpha": 0.75, "pad": 0, "lw": 0})
        strangers = [m for m, d in zip(markers, distances[index], strict=True) if d > _DISTANCES[1]]
        solid = markers + labels + leaders
        best = None
        for box, end, distance in _spots(x, y, text.get_window_extent().padded(_GAP)):
            if not all(axes.bbox.contains(*corner) for corner in box.get_points()):
                continue
            path = np.linspace((x, y), end, distance // _LEADER_STEP)
            leader = [_square(step[0], step[1], 1) for step in path]
            covered = box.count_overlaps(solid)
            crossed = 0 if covered else sum(s.count_overlaps(labels + strangers) for s in leader)
            if best is None or (covered, crossed) < best[0]:
                best = (covered, crossed), box, end, leader
            if not covered and not crossed:
                break
        if best:
            _, box, end, leader = best
            text.set_position(tuple(to_data.transform(box.get_points().mean(axis=0))))
            axes.plot(*to_data.transform([(x, y), end]).T, color=MUTED, lw=0.5)
            labels.append(box)
            leaders += leader


def _spots(x: float, y: float, size: Bbox) -> Iterator[tuple[Bbox, Point, int]]:
    """Boxes around a point, nearest first, each with where its leader line ends."""
    for distance in _DISTANCES:
        for angle in _ANGLES:
            dx, dy = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            end = x + distance * dx, y + distance * dy
            reach = max(abs(dx), abs(dy))
            left = end[0] + (np.sign(round(dx, 3)) - 1) * size.width / 2
            bottom = end[1] + (dy / reach - 1) * size.height / 2
            yield Bbox.from_bounds(left, bottom, size.width, size.height), end, distance


def _square(x: float, y: float, radius: float) -> Bbox:
    return Bbox.from_extents(x - radius, y - radius, x + radius, y + radius)
