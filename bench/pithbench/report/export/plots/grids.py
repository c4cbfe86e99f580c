"""Plots that are a shaded table: extractors down, kinds of page or places across."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, PowerNorm
from matplotlib.figure import Figure

from pithbench.report.compute.model import Row, Section
from pithbench.report.export.plots import parts
from pithbench.report.export.plots.style import short
from pithbench.runs.columns import Floats, page_kinds
from pithbench.score import PLACES
from pithbench.tags import tag_value

MOST_GROUPS = 12

_LONGEST_HEADING = 20
_DARK_SHADE = 0.6

# Pages with gold, and each extractor's score on them.
Group = tuple[int, list[float]]


def by_slice(section: Section, tag: str, slices: Sequence[Section]) -> Figure | None:
    groups = {}
    for each in slices:
        if each.slice and each.headline and each.headline == section.headline:
            rows = parts.having(each, each.headline)
            scores = {row.label: row.figures[each.headline].value for row in rows}
            column = [scores.get(row.label, np.nan) for row in section.rows]
            groups[each.slice[1]] = each.gold_pages, column
    return _by_tag(section, tag, groups)


def by_type(section: Section) -> Figure | None:
    if section.headline != "word-f1":  # The other headline is not a mean over pages.
        return None
    types = np.array([(tag_value(page["tags"], "type") or "").casefold() for page in section.pages])
    scores = np.array([row.page_scores for row in section.rows])
    judged = ~np.isnan(scores).any(axis=0)
    groups = {}
    for name in sorted(set(types[judged].tolist()) - {""}):
        chosen = judged & (types == name)
        groups[name] = int(chosen.sum()), scores[:, chosen].mean(axis=1).tolist()
    return _by_tag(section, "type", groups)


def places(section: Section) -> Figure | None:
    rows = section.rows
    tallies = {
        "Boilerplate blocks leaked": ([row.leaks_by_place for row in rows], "Oranges"),
        "Article blocks lost": ([row.losses_by_place for row in rows], "Purples"),
    }
    tallies = {title: (tally, colours) for title, (tally, colours) in tallies.items() if any(tally)}
    if not tallies or len(set(page_kinds(section.pages))) > 1:  # Kinds of page are never pooled.
        return None
    height = 0.6 + len(tallies) * (1 + 0.8 * parts.ROW_HEIGHT * len(rows))
    figure = parts.section_figure(section, "blocks by their place in the source", height)
    for number, (title, (tally, colours)) in enumerate(tallies.items(), 1):
        axes = figure.add_subplot(len(tallies), 1, number, title=title)
        used = [place for place in PLACES if any(place in by for by in tally)]
        counts = np.array([[by.get(place, 0) for place in used] for by in tally], dtype=float)
        # A root scale, or an extractor that keeps everything would leave all others blank.
        norm = PowerNorm(0.4, 0, counts.max())
        _grid(axes, rows, used, counts, ".0f", colours, norm)
    return figure


def _by_tag(section: Section, tag: str, groups: dict[str, Group]) -> Figure | None:
    if len(groups) < 2:
        return None
    names = sorted(groups, key=lambda name: -groups[name][0])[:MOST_GROUPS]
    note = "In brackets: pages."
    if len(groups) > len(names):
        note += f" Only the {len(names)} largest of {len(groups)} groups are shown."
    title = f"{section.headline} by {short(tag, _LONGEST_HEADING)}"
    figure = parts.section_figure(section, title, 2 + parts.ROW_HEIGHT * len(section.rows), note)
    scores = np.array([groups[name][1] for name in names]).T
    headings = [f"{short(name, _LONGEST_HEADING)} ({groups[name][0]})" for name in names]
    norm = Normalize(min(np.nanmin(scores), 0.9), 1)
    _grid(figure.subplots(), section.rows, headings, scores, ".2f", "Blues", norm)
    return figure


def _grid(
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
    parts.list_rows(axes, rows)
    axes.set_xticks(xs, headings, rotation=40, ha="right", rotation_mode="anchor")
    axes.tick_params(length=0)
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
