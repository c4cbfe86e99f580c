"""Plots that are a shaded table: extractors down, kinds of page or places across."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, PowerNorm
from matplotlib.figure import Figure

from pithbench.report.compute.columns import Floats, page_kinds
from pithbench.report.compute.model import STRUCTURE, Row, Section
from pithbench.report.export.plots import parts
from pithbench.report.export.plots.parts import Canvas
from pithbench.report.export.plots.style import short
from pithbench.score import KINDS, PLACES
from pithbench.tags import tag_value

MOST_GROUPS = 12
MOST_NARROW_GROUPS = 6

_LONGEST_HEADING = 20
_DARK_SHADE = 0.6

# Pages with gold, and each extractor's score on them.
Group = tuple[int, list[float]]


def by_slice(
    canvas: Canvas, metric: str | None, tag: str, slices: Sequence[Section]
) -> Figure | None:
    if metric is None:
        return None
    rows, groups = parts.best_first(canvas.section, metric), {}
    for each in slices:
        if each.slice and metric in each.rankings:
            scores = {row.label: row.value(metric) for row in each.rows}
            column = [scores.get(row.label, np.nan) for row in rows]
            groups[each.slice[1]] = each.rankings[metric].sample.pages, column
    return _by_tag(canvas, rows, metric, tag, groups)


def by_type(canvas: Canvas, metric: str | None) -> Figure | None:
    section = canvas.section
    if metric not in ("word-f1", STRUCTURE):  # The other headlines are not means over pages.
        return None
    if not (rows := parts.best_first(section, metric)):
        return None
    types = np.array([(tag_value(page["tags"], "type") or "").casefold() for page in section.pages])
    scores = np.array([row.column.page_scores(metric)[section.positions] for row in rows])
    judged = ~np.isnan(scores).any(axis=0)
    groups = {}
    for name in sorted(set(types[judged].tolist()) - {""}):
        chosen = judged & (types == name)
        groups[name] = int(chosen.sum()), scores[:, chosen].mean(axis=1).tolist()
    return _by_tag(canvas, rows, metric, "type", groups)


def structure_kinds(canvas: Canvas) -> Figure | None:
    rows = parts.best_first(canvas.section, STRUCTURE)
    groups = {
        name: (having[0].samples[name].pages, [row.value(name) for row in rows])
        for name in (f"{kind}-recall" for kind in KINDS)
        if (having := parts.having(canvas.section, name))
    }
    if not rows or not groups:
        return None
    note = "In brackets: pages that have that kind."
    return _scores(canvas, rows, "structure kept, by kind", groups, note)


def places(canvas: Canvas) -> Figure | None:
    rows = canvas.section.rows
    tallies = {
        "Boilerplate blocks leaked": ([row.leaks_by_place for row in rows], "Oranges"),
        "Article blocks lost": ([row.losses_by_place for row in rows], "Purples"),
    }
    tallies = {title: (tally, colours) for title, (tally, colours) in tallies.items() if any(tally)}
    if not tallies or len(set(page_kinds(canvas.section.pages))) > 1:  # Kinds are never pooled.
        return None
    most = MOST_NARROW_GROUPS if canvas.narrow else None
    height = 0.6 + len(tallies) * (1 + 0.9 * parts.ROW_HEIGHT * len(rows))
    notes = [f"At most the {most} commonest places are shown."] if most else []
    figure = canvas.figure("blocks by their place in the source", height, *notes)
    for number, (title, (tally, colours)) in enumerate(tallies.items(), 1):
        axes = figure.add_subplot(len(tallies), 1, number, title=title)
        commonest = dict(sum(map(Counter, tally), Counter[str]()).most_common(most))
        used = [place for place in PLACES if place in commonest]
        counts = np.array([[by.get(place, 0) for place in used] for by in tally], dtype=float)
        # A root scale, or an extractor that keeps everything would leave all others blank.
        norm = PowerNorm(0.4, 0, counts.max())
        _grid(canvas, axes, rows, used, counts, ".0f", colours, norm)
    return figure


def _by_tag(
    canvas: Canvas, rows: Sequence[Row], metric: str, tag: str, groups: dict[str, Group]
) -> Figure | None:
    if len(groups) < 2:
        return None
    most = MOST_NARROW_GROUPS if canvas.narrow else MOST_GROUPS
    names = sorted(groups, key=lambda name: -groups[name][0])[:most]
    note = "In brackets: pages."
    if len(groups) > len(names):
        note += f" Only the {len(names)} largest of {len(groups)} groups are shown."
    title = f"{metric} by {short(tag, _LONGEST_HEADING)}"
    return _scores(canvas, rows, title, {name: groups[name] for name in names}, note)


def _scores(
    canvas: Canvas, rows: Sequence[Row], title: str, groups: dict[str, Group], note: str
) -> Figure:
    figure = canvas.figure(title, 2 + parts.ROW_HEIGHT * len(rows), note)
    scores = np.array([column for _, column in groups.values()]).T
    headings = [f"{short(name, _LONGEST_HEADING)} ({pages})" for name, (pages, _) in groups.items()]
    norm = Normalize(min(np.nanmin(scores), 0.9), 1)
    _grid(canvas, figure.subplots(), rows, headings, scores, ".2f", "Blues", norm)
    return figure


def _grid(
    canvas: Canvas,
    axes: Axes,
    rows: Sequence[Row],
    headings: Sequence[str],
    values: Floats,
    number_format: str,
    colours: str,
    norm: Normalize,
) -> None:
    xs, ys = range(len(headings)), range(len(rows))
    edges = np.arange(len(xs) + 1) - 0.5, np.arange(len(ys) + 1) - 0.5
    axes.pcolormesh(*edges, values, cmap=colormaps[colours], norm=norm, ec="white", lw=1)
    for (y, x), value in np.ndenumerate(values):
        if not np.isnan(value):
            ink = "white" if norm(float(value)) > _DARK_SHADE else "black"
            axes.text(x, y, format(value, number_format), ha="center", va="center", c=ink, size=8)
    canvas.list_rows(axes, rows)
    axes.set_xticks(xs, headings, rotation=40, ha="right", rotation_mode="anchor")
    axes.tick_params(length=0)
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
