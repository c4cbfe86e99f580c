"""Quality and speed over the versions of one extractor."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pithbench.report.compute.model import Row
from pithbench.report.export.plots import parts
from pithbench.report.export.plots.parts import Canvas
from pithbench.report.export.plots.style import short
from pithbench.report.views.names import marks

_PANEL_HEIGHT = 2.1
_LONGEST_NAME = 24


def versions(canvas: Canvas, rows: Sequence[Row]) -> Figure | None:
    metrics = [name for name in canvas.section.rankings if all(name in r.figures for r in rows)]
    timed = any(row.cpu for row in rows)
    if not (panels := len(metrics) + timed):
        return None
    title = f"{short(rows[0].name, _LONGEST_NAME)} by version"
    figure = canvas.figure(title, 1 + _PANEL_HEIGHT * panels, rows=rows)
    all_axes = figure.subplots(panels, sharex=True, squeeze=False)[:, 0]
    for axes, metric in zip(all_axes, metrics, strict=False):
        _trace(canvas, axes, rows, [row.figures[metric].value for row in rows])
        lows, highs = zip(*(parts.bounds(row.figures[metric]) for row in rows), strict=True)
        axes.vlines(range(len(rows)), lows, highs, color=canvas.colour(rows[0]))
        axes.set_ylabel(f"{metric}, 95% interval")
    last = all_axes[-1]
    if timed:
        _trace(canvas, last, rows, [row.cpu.mean if row.cpu else np.nan for row in rows])
        last.set(ylabel="mean CPU ms per page", ylim=(0, last.dataLim.ymax * 1.15 or 1))
    names = [short(row.handshake.version, _LONGEST_NAME) + marks(row) for row in rows]
    last.set_xticks(range(len(rows)), names, rotation=40, ha="right")
    return figure


def _trace(canvas: Canvas, axes: Axes, rows: Sequence[Row], values: Sequence[float]) -> None:
    axes.plot(values, color=canvas.colour(rows[0]), lw=1)
    for x, (row, value) in enumerate(zip(rows, values, strict=True)):
        canvas.mark(axes, x, value, row)
