"""Quality and speed over the versions of one extractor."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pithbench.report.compute.model import Row, Section
from pithbench.report.export.plots import parts
from pithbench.report.export.plots.parts import Looks
from pithbench.report.export.plots.style import short

_PANEL_HEIGHT = 2.1
_LONGEST_NAME = 24


def versions(section: Section, rows: Sequence[Row], palette: Looks) -> Figure | None:
    metric = section.headline or ""
    panels = {}
    if all(metric in row.figures for row in rows):
        panels[f"{metric}, 95% interval"] = [row.figures[metric].value for row in rows]
    has_quality = bool(panels)
    if any(row.cpu for row in rows):
        panels["mean CPU ms per page"] = [row.cpu.mean if row.cpu else np.nan for row in rows]
    if not panels:
        return None
    title = f"{short(rows[0].name, _LONGEST_NAME)} by version"
    figure = parts.section_figure(section, title, 1 + _PANEL_HEIGHT * len(panels), rows=rows)
    all_axes = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (label, values) in zip(all_axes, panels.items(), strict=True):
        _trace(axes, rows, values, palette)
        axes.set_ylabel(label)
    if has_quality:
        lows, highs = zip(*(parts.bounds(row.figures[metric]) for row in rows), strict=True)
        all_axes[0].vlines(range(len(rows)), lows, highs, color=palette[rows[0].label].colour)
    if len(panels) > has_quality:
        all_axes[-1].set_ylim(0, all_axes[-1].dataLim.ymax * 1.15 or 1)
    names = [short(row.handshake.version, _LONGEST_NAME) for row in rows]
    all_axes[-1].set_xticks(range(len(rows)), names, rotation=40, ha="right")
    return figure


def _trace(axes: Axes, rows: Sequence[Row], values: Sequence[float], palette: Looks) -> None:
    axes.plot(values, color=palette[rows[0].label].colour, lw=1)
    for x, (row, value) in enumerate(zip(rows, values, strict=True)):
        parts.mark(axes, x, value, palette[row.label])
