"""What several plots of a section have in common."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from pithbench import figure as measured
from pithbench.report.compute import ranking
from pithbench.report.compute.model import Row, Section
from pithbench.report.export.plots.style import Look, new_figure, short
from pithbench.report.views.names import developed_note, drafts_note, marks

ROW_HEIGHT = 0.3
_WIDE_INCHES, _NARROW_INCHES = 7.5, 3.7
_LONGEST_SUBJECT = 34
_NARROW_LINE = 22


@dataclass(frozen=True)
class Canvas:
    """Makes one section's plots. `narrow` is for a phone, with text of the same size."""

    section: Section
    looks: Mapping[str, Look]
    narrow: bool

    def figure(self, title: str, height: float, *notes: str, rows: Sequence[Row] = ()) -> Figure:
        section = self.section
        remarks = [*notes, *developed_note(rows or section.rows), *drafts_note(section)]
        heading = f"{short(section.title, _LONGEST_SUBJECT)}: {title}"
        return new_figure(
            heading, _NARROW_INCHES if self.narrow else _WIDE_INCHES, height, "\n".join(remarks)
        )

    def colour(self, row: Row) -> str:
        return self.looks[row.label].colour

    def mark(self, axes: Axes, x: float, y: float, row: Row) -> None:
        look = self.looks[row.label]
        axes.plot(x, y, marker=look.marker, color=look.colour, ms=8, mec="white", mew=0.5, zorder=3)

    def list_rows(self, axes: Axes, rows: Sequence[Row]) -> None:
        """One line for each extractor, at heights 0, 1, 2… from the top."""
        if self.narrow:
            axes.set_yticks(range(len(rows)), [_two_lines(row) for row in rows], size=8)
        else:
            axes.set_yticks(range(len(rows)), [name(row) for row in rows])
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0)
        axes.grid(visible=False, axis="y")


def name(row: Row) -> str:
    return short(row.label) + marks(row)


def having(section: Section, *metrics: str) -> list[Row]:
    return [row for row in section.rows if all(metric in row.figures for metric in metrics)]


def best_first(section: Section, metric: str) -> list[Row]:
    """The rows that have `metric`. The section has them in the order for its headline."""
    rows = having(section, metric)
    return rows if metric == section.headline else ranking.best_first(rows, metric)


def _two_lines(row: Row) -> str:
    """The name above its options."""
    halves = re.split("(?<=[,: ])", row.label, maxsplit=1)
    lines = halves if len(row.label) > _NARROW_LINE else [row.label]
    return "\n".join(short(line, _NARROW_LINE) for line in lines) + marks(row)


def bounds(figure: measured.Figure) -> tuple[float, float]:
    if figure.low is None or figure.high is None:
        return figure.value, figure.value
    return figure.low, figure.high


def hide_impossible_ticks(axis: Axis) -> None:
    """The margin around a score may reach past 0 or 1, but its scale should not."""
    low, high = sorted(axis.get_view_interval())
    ticks = axis.get_majorticklocs().round(6)
    axis.set_ticks(ticks[(ticks >= max(low, 0)) & (ticks <= min(high, 1))])
