"""Plots with one line for each extractor."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pithbench.report.compute.model import Row
from pithbench.report.export.plots import parts
from pithbench.report.export.plots.parts import Canvas
from pithbench.report.views.names import standing_mark, standing_note
from pithbench.report.views.resampling import interval_note
from pithbench.tables import cells

_MARGIN_HEIGHT = 1.4
_WHISKER_PERCENTILES = (5, 95)
_NARROW_TICKS = 3


def intervals(canvas: Canvas, metric: str) -> Figure | None:
    ranking = canvas.section.rankings[metric]
    if not (rows := parts.best_first(canvas.section, metric)):
        return None
    figure, axes = _lines(
        canvas,
        rows,
        f"{metric} on {cells.plural(ranking.sample.pages, 'page')}",
        interval_note(canvas.section, ranking.sample).replace("In brackets", "Lines"),
        *standing_note(ranking),
    )
    for y, row in enumerate(rows):
        score = row.figures[ranking.metric]
        axes.plot(parts.bounds(score), [y, y], color=canvas.colour(row), lw=2)
        canvas.mark(axes, score.value, y, row)
        text = f"{score.value:.3f}{standing_mark(ranking, row.label)}"
        axes.text(1.01, y, text, transform=axes.get_yaxis_transform(), va="center")
    axes.set_xlabel(f"{metric} (better →)")
    parts.hide_impossible_ticks(axes.xaxis)
    return figure


def distributions(canvas: Canvas) -> Figure | None:
    section = canvas.section
    if section.headline is None or section.gold_pages < 2:
        return None
    rows = parts.having(section, section.headline)
    figure, axes = _lines(
        canvas,
        rows,
        f"{section.headline} of each page",
        "Marker: median. Box: middle half of the pages. Line: 5th to 95th percentile.",
    )
    for y, row in enumerate(rows):
        colour, scores = canvas.colour(row), row.page_scores[~np.isnan(row.page_scores)]
        low, high = np.percentile(scores, _WHISKER_PERCENTILES)
        first, median, third = np.percentile(scores, [25, 50, 75])
        axes.plot([low, high], [y, y], color=colour, lw=1)
        axes.barh(y, third - first, left=first, height=0.6, color=colour, alpha=0.35)
        canvas.mark(axes, median, y, row)
        # Rounded, so that the file's size does not grow with the corpus.
        beyond = np.unique(scores[(scores < low) | (scores > high)].round(2))
        axes.plot(beyond, np.full(len(beyond), y), "|", color=colour, ms=4)
    axes.set(xlabel=section.headline, xlim=(-0.02, 1.02))
    return figure


def _lines(canvas: Canvas, rows: Sequence[Row], title: str, *notes: str) -> tuple[Figure, Axes]:
    figure = canvas.figure(title, _MARGIN_HEIGHT + parts.ROW_HEIGHT * len(rows), *notes)
    axes = figure.subplots()
    canvas.list_rows(axes, rows)
    if canvas.narrow:
        axes.xaxis.set_major_locator(MaxNLocator(_NARROW_TICKS, steps=[1, 2, 2.5, 5, 10]))
    return figure, axes
