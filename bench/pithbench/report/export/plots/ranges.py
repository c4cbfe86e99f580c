"""Plots with one line for each extractor."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pithbench.report.compute.model import Row, Section
from pithbench.report.export.plots import parts
from pithbench.report.export.plots.parts import Looks
from pithbench.tables import cells

_MARGIN_HEIGHT = 1.4
_WHISKER_PERCENTILES = (5, 95)


def intervals(section: Section, palette: Looks) -> Figure | None:
    metric = section.headline
    if metric is None or not (rows := parts.having(section, metric)):
        return None
    figure, axes = _lines(
        section,
        rows,
        f"{metric} on {cells.plural(section.gold_pages, 'page')}",
        "Lines: 95% bootstrap intervals. * The best, or not told from it by a paired test.",
    )
    for y, row in enumerate(rows):
        look, score = palette[row.label], row.figures[metric]
        axes.plot(parts.bounds(score), [y, y], color=look.colour, lw=2)
        parts.mark(axes, score.value, y, look)
        text = f"{score.value:.3f}{'*' * row.tied_with_best}"
        axes.text(1.01, y, text, transform=axes.get_yaxis_transform(), va="center")
    axes.set_xlabel(metric)
    parts.hide_impossible_ticks(axes.xaxis)
    return figure


def distributions(section: Section, palette: Looks) -> Figure | None:
    if section.headline is None or section.gold_pages < 2:
        return None
    rows = parts.having(section, section.headline)
    figure, axes = _lines(
        section,
        rows,
        f"{section.headline} of each page",
        "Marker: median. Box: middle half of the pages. Line: 5th to 95th percentile.",
    )
    for y, row in enumerate(rows):
        look, scores = palette[row.label], row.page_scores[~np.isnan(row.page_scores)]
        low, high = np.percentile(scores, _WHISKER_PERCENTILES)
        first, median, third = np.percentile(scores, [25, 50, 75])
        axes.plot([low, high], [y, y], color=look.colour, lw=1)
        axes.barh(y, third - first, left=first, height=0.6, color=look.colour, alpha=0.35)
        parts.mark(axes, median, y, look)
        # Rounded, so that the file's size does not grow with the corpus.
        beyond = np.unique(scores[(scores < low) | (scores > high)].round(2))
        axes.plot(beyond, np.full(len(beyond), y), "|", color=look.colour, ms=4)
    axes.set(xlabel=section.headline, xlim=(-0.02, 1.02))
    return figure


def _lines(section: Section, rows: Sequence[Row], title: str, note: str) -> tuple[Figure, Axes]:
    height = _MARGIN_HEIGHT + parts.ROW_HEIGHT * len(rows)
    figure = parts.section_figure(section, title, height, note)
    axes = figure.subplots()
    parts.list_rows(axes, rows)
    return figure, axes
