"""Plots with one named point for each extractor."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from pithbench.report.compute.model import REMOTE, Row
from pithbench.report.export.plots import parts
from pithbench.report.export.plots.labels import Point, label_points
from pithbench.report.export.plots.parts import Canvas
from pithbench.report.export.plots.style import MUTED
from pithbench.report.views.names import marks, standing_mark, standing_note
from pithbench.score.metrics import precision_and_recall

_HEIGHT = 5.2
_NARROW_HEIGHT = 4.0
_MARGIN = 0.12
# More names than this crowd the points out, so the points get numbers, and a key below.
_MOST_NAMES = 14
_WIDE_SPAN = 300


def precision_recall(canvas: Canvas) -> Figure | None:
    section = canvas.section
    if not section.headline or not (halves := precision_and_recall(section.headline)):
        return None
    precision, recall = halves
    if not (rows := parts.having(section, precision, recall)):
        return None
    figure, axes, names = _frame(canvas, rows, section.headline, "precision against recall")
    axes.set(xlabel=f"{recall} (more complete →)", ylabel=f"{precision} (cleaner →)")
    points = [(row.figures[recall].value, row.figures[precision].value) for row in rows]
    _mark_all(canvas, axes, rows, points)
    parts.hide_impossible_ticks(axes.xaxis)
    label_points(axes, points, names)
    return figure


def quality_cpu(canvas: Canvas, metric: str | None) -> Figure | None:
    timed = [(row, row.time.mean) for row in parts.having(canvas.section, metric or "") if row.time]
    rows = [row for row, ms in timed if ms > 0]
    if metric is None or not rows:
        return None
    points = [(ms, row.figures[metric].value) for row, ms in timed if ms > 0]
    notes = ["Dashed: the Pareto front. No ranked extractor is faster and better than one on it."]
    if any(row.name == REMOTE for row in rows):
        notes.append(f"For {REMOTE}, which works on a server, the time is wall-ms.")
    figure, axes, names = _frame(canvas, rows, metric, f"{metric} against CPU time", *notes)
    axes.set(xlabel="mean CPU time per page, ms (log scale)", ylabel=metric)
    span = max(points)[0] / min(points)[0] * (10 if canvas.narrow else 1)
    ranked = [point for row, point in zip(rows, points, strict=True) if not row.developed_here]
    draw_front(axes, ranked, few_ticks=span > _WIDE_SPAN)
    _mark_all(canvas, axes, rows, points)
    label_points(axes, points, names)
    return figure


def draw_front(axes: Axes, points: Sequence[Point], few_ticks: bool = False) -> None:
    """The Pareto front of (cost, quality) points, over a logarithmic scale of cost."""
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1,) if few_ticks else (1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    if front := pareto_front(points):
        axes.step(*zip(*front, strict=True), where="post", color=MUTED, lw=1, ls="--")


def pareto_front(points: Sequence[Point]) -> list[Point]:
    """Of (cost, quality) points, those that are better than every cheaper one."""
    front: list[Point] = []
    for cost, quality in sorted(points, key=lambda point: (point[0], -point[1])):
        if not front or quality > front[-1][1]:
            front.append((cost, quality))
    return front


def _frame(
    canvas: Canvas, rows: Sequence[Row], metric: str, title: str, *notes: str
) -> tuple[Figure, Axes, list[str]]:
    """The figure, its axes, and what to write beside each row's point."""
    ranking = canvas.section.rankings.get(metric)
    names, key = [parts.name(row) + standing_mark(ranking, row.label) for row in rows], []
    notes = (*notes, *standing_note(ranking))
    if canvas.narrow or len(rows) > _MOST_NAMES:
        key = ["   ".join(f"{at}:\N{NO-BREAK SPACE}{name}" for at, name in enumerate(names, 1))]
        names = [
            f"{at}{marks(row)}{standing_mark(ranking, row.label)}" for at, row in enumerate(rows, 1)
        ]
    figure = canvas.figure(title, _NARROW_HEIGHT if canvas.narrow else _HEIGHT, *key, *notes)
    axes = figure.subplots()
    axes.grid(visible=False)  # Its lines would run through the names.
    return figure, axes, names


def _mark_all(canvas: Canvas, axes: Axes, rows: Sequence[Row], points: Sequence[Point]) -> None:
    for row, point in zip(rows, points, strict=True):
        canvas.mark(axes, *point, row)
    axes.margins(_MARGIN)
    axes.autoscale_view()
    parts.hide_impossible_ticks(axes.yaxis)
