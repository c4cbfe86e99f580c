"""What several plots of a section have in common."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from pithbench import figure as measured
from pithbench.report.compute.model import Row, Section
from pithbench.report.export.plots.style import Look, new_figure, short
from pithbench.report.views.names import developed_note, label

Looks = Mapping[str, Look]

WIDTH = 7.5
ROW_HEIGHT = 0.3
_LONGEST_SUBJECT = 34


def section_figure(
    section: Section, title: str, height: float, *notes: str, rows: Sequence[Row] = ()
) -> Figure:
    note = "\n".join([*notes, *developed_note(rows or section.rows)])
    return new_figure(f"{short(section.title, _LONGEST_SUBJECT)}: {title}", WIDTH, height, note)


def name(row: Row) -> str:
    return short(label(row))


def having(section: Section, *metrics: str) -> list[Row]:
    return [row for row in section.rows if all(metric in row.figures for metric in metrics)]


def list_rows(axes: Axes, rows: Sequence[Row]) -> None:
    """One line for each extractor, at heights 0, 1, 2… from the top."""
    axes.set_yticks(range(len(rows)), [name(row) for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(visible=False, axis="y")


def mark(axes: Axes, x: float, y: float, look: Look) -> None:
    axes.plot(x, y, marker=look.marker, color=look.colour, ms=8, mec="white", mew=0.5, zorder=3)


def bounds(figure: measured.Figure) -> tuple[float, float]:
    if figure.low is None or figure.high is None:
        return figure.value, figure.value
    return figure.low, figure.high


def hide_impossible_ticks(axis: Axis) -> None:
    """The margin around a score may reach past 0 or 1, but its scale should not."""
    low, high = sorted(axis.get_view_interval())
    ticks = axis.get_majorticklocs().round(6)
    axis.set_ticks(ticks[(ticks >= max(low, 0)) & (ticks <= min(high, 1))])
