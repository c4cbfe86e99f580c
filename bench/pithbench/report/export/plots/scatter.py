"""Plots with one named point for each extractor."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from pithbench.report.compute.model import Row, Section
from pithbench.report.export.plots import parts
from pithbench.report.export.plots.labels import Point, label_points
from pithbench.report.export.plots.parts import Looks
from pithbench.report.export.plots.style import MUTED

_HEIGHT = 5.2
_MARGIN = 0.12


def precision_recall(section: Section, palette: Looks) -> Figure | None:
    if section.headline is None:
        return None
    precision, recall = (section.headline.replace("f1", end) for end in ("precision", "recall"))
    if not (rows := parts.having(section, precision, recall)):
        return None
    figure = parts.section_figure(section, "precision against recall", _HEIGHT)
    axes = figure.subplots()
    axes.set(xlabel=f"{recall} (more complete →)", ylabel=f"{precision} (cleaner →)")
    points = [(row.figures[recall].value, row.figures[precision].value) for row in rows]
    _mark_all(axes, rows, points, palette)
    parts.hide_impossible_ticks(axes.xaxis)
    label_points(axes, points, [parts.name(row) for row in rows])
    return figure


def quality_cpu(section: Section, palette: Looks) -> Figure | None:
    if (metric := section.headline) is None:
        return None
    timed = [(row, row.cpu.mean) for row in parts.having(section, metric) if row.cpu]
    rows = [row for row, cpu in timed if cpu > 0]
    points = [(cpu, row.figures[metric].value) for row, cpu in timed if cpu > 0]
    if not rows:
        return None
    note = "Dashed: the Pareto front. No extractor is both faster and better than one on it."
    figure = parts.section_figure(section, "quality against CPU time", _HEIGHT, note)
    axes = figure.subplots()
    axes.set(xscale="log", xlabel="mean CPU time per page, ms (log scale)", ylabel=metric)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.step(*zip(*pareto_front(points), strict=True), where="post", color=MUTED, lw=1, ls="--")
    _mark_all(axes, rows, points, palette)
    label_points(axes, points, [parts.name(row) for row in rows])
    return figure


def pareto_front(points: Sequence[Point]) -> list[Point]:
    """Of (cost, quality) points, those that are better than every cheaper one."""
    front: list[Point] = []
    for cost, quality in sorted(points, key=lambda point: (point[0], -point[1])):
        if not front or quality > front[-1][1]:
            front.append((cost, quality))
    return front


def _mark_all(axes: Axes, rows: Sequence[Row], points: Sequence[Point], palette: Looks) -> None:
    for row, point in zip(rows, points, strict=True):
        parts.mark(axes, *point, palette[row.label])
    axes.margins(_MARGIN)
    axes.autoscale_view()
    parts.hide_impossible_ticks(axes.yaxis)
