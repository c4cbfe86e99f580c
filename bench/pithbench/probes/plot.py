"""A sweep as one lane for each extractor, cut where its outcome flips."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from pithbench.probes.bisection import TIMEOUT, Stretch
from pithbench.probes.experiments import Sweep
from pithbench.report.export.plots import style
from pithbench.tables.table import cell_text

WIDTH_IN = 7.5
LANE_IN = 0.42
MARGIN_IN = 1.4
BAR_HEIGHT = 0.42
# Flips nearer to each other than this share of the axis get one label.
LABEL_ROOM = 0.07
# The right outcome is solid. Each other one has a pattern, since colour names the extractor.
# Dots and circles would add megabytes to an SVG.
_HATCHES = ("////", "||||", "xxxx", "", "\\" * 4, "----", "++", "xx")


def draw_sweep(sweep: Sweep, lanes: Mapping[str, Sequence[Stretch]], path: Path) -> None:
    seen = dict.fromkeys(span.outcome for found in lanes.values() for span in found)
    right, *wrong = dict.fromkeys([*sweep.outcome.names, *seen])
    hatches = {right: None} | dict(zip([w for w in wrong if w in seen], _HATCHES, strict=False))
    looks = style.looks(lanes)
    with style.styled():
        figure = style.new_figure(sweep.title, WIDTH_IN, MARGIN_IN + LANE_IN * len(lanes))
        axes = figure.subplots()
        _frame(axes, sweep, lanes)
        for lane, (spec, found) in enumerate(lanes.items()):
            for span, end in zip(found, _ends(found, axes.get_xlim()[1]), strict=True):
                fill = _fill(looks[spec].colour, hatches[span.outcome])
                axes.barh(lane, end - span.first, BAR_HEIGHT, span.first, **fill)
            _label_flips(axes, lane, found)
        keys = [
            Patch(label=name, **_fill(style.MUTED, hatches[name]))
            for name in hatches
            if name in seen
        ]
        figure.legend(handles=keys, loc="outside lower right", ncols=len(keys))
    style.save(figure, path)


def _ends(found: Sequence[Stretch], edge: float) -> list[float]:
    """A bar ends where the next begins, but nothing is known of the stretch before a timeout."""
    return [a.last if b.outcome == TIMEOUT else b.first for a, b in pairwise(found)] + [edge]


def _frame(axes: Axes, sweep: Sweep, lanes: Mapping[str, Sequence[Stretch]]) -> None:
    low = min(found[0].first for found in lanes.values())
    high = max(found[-1].last for found in lanes.values())
    if sweep.logarithmic:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    elif isinstance(low, int):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlim(low, high * 1.15 if sweep.logarithmic else high * 1.02)
    axes.set_ylim(len(lanes) - 0.5, -0.7)
    axes.set_yticks(range(len(lanes)), [style.short(spec) for spec in lanes])
    axes.set_xlabel(f"{sweep.axis_label}; a number marks the first page after a flip")
    axes.grid(axis="y", visible=False)


def _fill(colour: str, hatch: str | None) -> dict[str, Any]:
    return {"facecolor": colour if hatch is None else "white", "edgecolor": colour, "hatch": hatch}


def _label_flips(axes: Axes, lane: int, found: Sequence[Stretch]) -> None:
    def position(span: Stretch) -> float:
        return float((axes.transScale + axes.transLimits).transform((span.first, 0))[0])

    groups: list[list[Stretch]] = []
    for before, span in pairwise(found):
        if groups and position(span) - position(before) < LABEL_ROOM:
            groups[-1].append(span)
        else:
            groups.append([span])
    for group in groups:
        places = [cell_text(span.first) for span in group]
        label = ", ".join(places) if len(places) < 3 else f"{places[0]} … {places[-1]}"
        axes.text(group[0].first, lane - BAR_HEIGHT / 2, label, ha="center", va="bottom", size=8)
