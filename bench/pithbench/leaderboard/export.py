"""The leaderboard as tables, and as JSON."""

import math
from dataclasses import asdict
from functools import partial

from pithbench import stats
from pithbench.figure import Figure
from pithbench.leaderboard.board import HEADLINE, SHOWN, Board, BoardRow
from pithbench.report.views import names
from pithbench.storage.files import Json
from pithbench.tables import cells
from pithbench.tables.render import render_result
from pithbench.tables.table import Cell, Table, cell_text

NEW = " (new)"


def render_board(board: Board, format: str = "text") -> str:
    return render_result(format, partial(tables, board), partial(document, board))


def tables(board: Board) -> list[Table]:
    verdicts = [_verdict(row, board) for row in board.rows if not row.entry.published]
    answer = [Table("Your rows", [], [], verdicts, key="answer")] * bool(verdicts)
    return [*answer, headline_table(board), detail_table(board)]


def headline_table(board: Board) -> Table:
    lines: list[list[Cell]] = [
        [
            label(row),
            _marked(row.figures[HEADLINE].value, row.placings.get(HEADLINE)),
            *(_on_corpus(row, name) for name in board.pages),
            cells.milliseconds(row.cpu_ms),
        ]
        for row in board.rows
    ]
    notes = [
        f"{HEADLINE} of Markdown: the mean of the corpora, then each. "
        f"{names.TIED_MARK} The best, or surely less than {stats.MARGIN:g} behind it. "
        f"{names.UNDECIDED_MARK} Undecided. {names.DEVELOPED_MARK} Developed or trained on that "
        "corpus, so the row's standing rests on the others. "
        f"On {cells.plural(board.page_count, 'page')} from {board.sites} sites."
    ]
    if board.time_scale:
        notes.append(
            f"A new row's time is multiplied by {board.time_scale:.2f}: {board.reference} ran "
            "beside it, and took that many times as long on the machine of the published rows."
        )
    columns = ["extractor", HEADLINE, *board.pages, "cpu-ms"]
    return Table("Leaderboard", columns, lines, notes, key="leaderboard")


def detail_table(board: Board) -> Table:
    lines: list[list[Cell]] = [
        [
            label(row),
            *(_marked(cells.measure(row.figures[m]), row.placings.get(m)) for m in SHOWN),
            row.entry.failed,
        ]
        for row in board.rows
    ]
    note = "In brackets: the 95% interval, by resampling sites. A failed page is scored as empty."
    columns = ["extractor", *SHOWN, "failed"]
    return Table("Intervals, structure and leak", columns, lines, [note], key="details")


def label(row: BoardRow) -> str:
    is_developed = len(row.entry.unseen) < len(row.entry.columns)
    return row.entry.label + names.DEVELOPED_MARK * is_developed + NEW * (not row.entry.published)


def _marked(figure: Cell, placing: stats.Placing | None) -> str:
    value, space, interval = cell_text(figure).partition(" ")
    return (
        value + names.STANDING_MARKS.get(placing.standing if placing else "", "") + space + interval
    )


def _on_corpus(row: BoardRow, name: str) -> str:
    shown = _marked(row.entry.value(HEADLINE, [name]), row.placings_on_corpus.get(name))
    return shown + names.DEVELOPED_MARK * (name not in row.entry.unseen)


def _verdict(row: BoardRow, board: Board) -> str:
    score = f"{row.entry.label} has {HEADLINE} {row.figures[HEADLINE].value:.3f}"
    if row.entry.failed:
        score += f", and failed on {row.entry.failed} of {board.page_count} pages"
    if (placing := row.placings.get(HEADLINE)) is None:
        return f"{score}. It was developed on every corpus, so it has no standing."
    if placing.standing == "best":
        return f"{score}. It is the best."
    gap = cells.measure(placing.loss)
    standing = {"level": "level with the best"}.get(placing.standing, placing.standing)
    return f"{score}. It is {standing}: its gap to the best is {cell_text(gap)}."


def document(board: Board) -> Json:
    return {
        "version": 1,
        "rows": [_row(row, board) for row in board.rows],
        "pages": {name: len(own) for name, own in board.pages.items()},
        "sites": board.sites,
        "reference": board.reference,
        "time_scale": board.time_scale,
        "run": board.new and str(board.new.path),
    }


def _row(row: BoardRow, board: Board) -> Json:
    entry, placing = row.entry, row.placings.get(HEADLINE)
    metrics = {
        name: _figure(figure)
        | _standing(row.placings.get(name))
        | {"signature": board.signatures[name]}
        for name, figure in row.figures.items()
        if not math.isnan(figure.value)
    }
    return {
        "extractor": entry.record.spec,
        "label": entry.label,
        "version": entry.record.handshake.version,
        "published": entry.published,
        "pages": board.page_count,
        "failed": entry.failed,
        "metrics": metrics | ({"cpu-ms": {"value": row.cpu_ms}} if row.cpu_ms else {}),
        "standing": placing and placing.standing,
        "tied_with_best": bool(placing and placing.tied_with_best),
        "loss": placing and _figure(placing.loss),
        "ranked_on": entry.unseen,
        "corpora": {
            name: {
                HEADLINE: _figure(entry.figure(HEADLINE, {name: pages})),
                "standing": _standing(row.placings_on_corpus.get(name)).get("standing"),
                "developed_on_corpus": name not in entry.unseen,
            }
            for name, pages in board.pages.items()
        },
    }


def _figure(figure: Figure) -> Json:
    return {key: value for key, value in asdict(figure).items() if value is not None}


def _standing(placing: stats.Placing | None) -> Json:
    return {"standing": placing.standing} if placing else {}
