"""What each repair of readability-plus adds on each corpus."""

import hashlib
from pathlib import Path

import numpy as np

import pithbench
from benchmarks.leaderboard.measure import LARGE_CORPORA, SMALL_CORPORA, measure
from benchmarks.leaderboard.pages import write_page
from pithbench import stats
from pithbench.comparison.model import Pair
from pithbench.figure import Change
from pithbench.report.views.names import DEVELOPED_MARK
from pithbench.score import METRICS
from pithbench.tables import cells
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_readability import REPAIRS

PLUS = "readability-plus"
WITHOUT = {"all repairs": "readability"} | {
    name: f"readability,repairs=all-{name}" for name in REPAIRS
}


def publish(runs: Path) -> None:
    headings, columns, all_repairs = [], [], {}
    for corpus in (*SMALL_CORPORA, *LARGE_CORPORA):
        run = measure(runs / f"ablation-{corpus}", [corpus], [PLUS, *WITHOUT.values()], repeat=1)
        pairs = [
            pithbench.compare(f"{run.path}:{spec}", f"{run.path}:{PLUS}").pairs[0]
            for spec in WITHOUT.values()
        ]
        all_repairs[corpus] = pairs[0]
        metric = pairs[0].metric or ""
        headings.append(f"{corpus}{DEVELOPED_MARK} {metric}")
        columns.append([_gain(pair.changes[metric]) for pair in pairs])
    rows = [[name, *gains] for name, *gains in zip(WITHOUT, *columns, strict=True)]
    notes = [
        f"Each cell is {PLUS} minus {PLUS} without that repair, with the 95% bootstrap interval of "
        "the paired difference, not corrected for the number of cells. Repairs overlap, so they do "
        "not add up to the first row. A dash: no difference.",
        f"{DEVELOPED_MARK} The repairs were developed on this corpus: expect less elsewhere.",
        "The repair predictor changes no text; the probes measure it.",
    ]
    tables = [
        Table("What each repair adds", ["repair", *headings], rows, notes),
        _held_out(all_repairs["wcxb"]),
        Table("The repairs", ["repair", "reason"], list(REPAIRS.items())),
    ]
    write_page("ablation", "Ablation of readability-plus", render(tables, "markdown"))


def _held_out(pair: Pair) -> Table:
    ids = [page["id"] for page in pair.base.run.pages(pair.base.corpus)]
    aside = np.array([hashlib.sha256(page.encode()).digest()[0] % 4 == 0 for page in ids])
    rows: list[list[Cell]] = []
    for part, chosen in (("held out", aside), ("tuned on", ~aside)):
        sides = (side.terms["wcxb-f1"][chosen] for side in (pair.base, pair.new))
        figures = (cells.measure(stats.estimate(METRICS["wcxb-f1"], terms)) for terms in sides)
        rows.append([part, int(chosen.sum()), *figures])
    columns = ["part", "pages", "readability", PLUS + DEVELOPED_MARK]
    return Table("wcxb-f1 on the pages that tuning did and did not see", columns, rows)


def _gain(change: Change) -> Cell:
    if change.difference == change.low == change.high == 0:
        return None
    return cells.change(change, digits=4)
