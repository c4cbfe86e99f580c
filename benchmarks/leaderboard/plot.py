"""The leaderboard's quality against its cost."""

from pathlib import Path

from pithbench.leaderboard import export
from pithbench.leaderboard.board import HEADLINE, Board
from pithbench.report.export.plots import style
from pithbench.report.export.plots.labels import label_points
from pithbench.report.export.plots.scatter import draw_front

NOTE = (
    "Dashed: no extractor is both faster and better than one on this line. "
    "† Developed or trained on one of the corpora."
)


def draw(board: Board, path: Path) -> Path:
    rows = [row for row in board.rows if row.cpu_ms]
    points = [(row.cpu_ms or 0, row.figures[HEADLINE].value) for row in rows]
    looks = style.looks(row.entry.record.spec for row in rows)
    with style.styled():
        figure = style.new_figure("Quality against cost", 8.5, 5.6, NOTE)
        axes = figure.subplots()
        axes.grid(visible=False)
        axes.set(xlabel="CPU time for a page, ms (log scale)", ylabel=HEADLINE)
        draw_front(axes, points)
        for row, point in zip(rows, points, strict=True):
            look = looks[row.entry.record.spec]
            axes.plot(*point, marker=look.marker, color=look.colour, ms=8, zorder=3)
        axes.margins(0.1)
        label_points(axes, points, [export.label(row) for row in rows])
    style.save(figure, path)
    return path
