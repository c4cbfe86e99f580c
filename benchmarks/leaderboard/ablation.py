"""What each repair of readability-plus adds on each corpus."""

from pathlib import Path

import pithbench
from benchmarks.leaderboard.measure import LARGE_CORPORA, SMALL_CORPORA, measure
from benchmarks.leaderboard.pages import write_page
from pithbench.comparison.model import Change
from pithbench.report import cells
from pithbench.report.model import Figure
from pithbench.report.render import render
from pithbench.report.table import Cell, Table
from pithbench_readability import REPAIRS

PLUS = "readability-plus"
WITHOUT = {"all repairs": "readability"} | {
    name: f"readability,repairs=all-{name}" for name in REPAIRS
}


def publish(runs: Path) -> None:
    headings, columns = [], []
    for corpus in (*SMALL_CORPORA, *LARGE_CORPORA):
        run = measure(runs / f"ablation-{corpus}", [corpus], [PLUS, *WITHOUT.values()], repeat=1)
        pairs = [
            pithbench.compare(f"{run.path}:{spec}", f"{run.path}:{PLUS}").pairs[0]
            for spec in WITHOUT.values()
        ]
        metric = pairs[0].metric or ""
        headings.append(f"{corpus}{cells.DEVELOPED_MARK} {metric}")
        columns.append([_gain(pair.changes[metric]) for pair in pairs])
    rows = [[name, *gains] for name, *gains in zip(WITHOUT, *columns, strict=True)]
    notes = [
        f"Each cell is {PLUS} minus {PLUS} without that repair, with the 95% bootstrap interval of "
        "the paired difference, not corrected for the number of cells. Repairs overlap, so they do "
        "not add up to the first row. A dash: no difference.",
        f"{cells.DEVELOPED_MARK} The repairs were developed on this corpus: expect less elsewhere.",
        "The repair predictor changes no text; the probes measure it.",
    ]
    tables = [
        Table("What each repair adds", ["repair", *headings], rows, notes),
        Table("The repairs", ["repair", "reason"], list(REPAIRS.items())),
    ]
    write_page("ablation", "Ablation of readability-plus", render(tables, "markdown"))


def _gain(change: Change) -> Cell:
    if change.difference == change.low == change.high == 0:
        return None
    return cells.change(Figure(change.difference, change.low, change.high), digits=4)
