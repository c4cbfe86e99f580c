"""What each repair of readability-plus adds on each corpus."""

from pathlib import Path

import pithbench
from benchmarks.leaderboard.contest import PLUS
from benchmarks.leaderboard.measure import measure
from benchmarks.leaderboard.pages import write_page
from pithbench.figure import Change
from pithbench.report.views.names import DEVELOPED_MARK
from pithbench.tables import cells
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_readability import REPAIRS

CORPORA = ("fixtures", "reported", "reported-2", "aeb", "wcxb", "trafilatura-eval", "daniel")
PAGES = 150
# These change no text, which is all that these tables score.
UNSEEN = ("predictor", "lazy-images", "title", "byline", "date")
WITHOUT = {"all repairs": "readability"} | {
    name: f"readability,repairs=all-{name}" for name in REPAIRS if name not in UNSEEN
}


def publish(runs: Path) -> None:
    headings, columns = [], []
    for corpus in CORPORA:
        where = {"split": "tuning"} if corpus == "wcxb" else None
        specs = [PLUS, *WITHOUT.values()]
        run = measure(
            runs / "ablation" / corpus, [corpus], specs, repeat=1, limit=PAGES, where=where
        )
        pairs = [
            pithbench.compare(f"{run.path}:{spec}", f"{run.path}:{PLUS}").pairs[0]
            for spec in WITHOUT.values()
        ]
        metric = pairs[0].metric or ""
        headings.append(f"{corpus}{DEVELOPED_MARK} {metric}")
        columns.append([_gain(pair.changes[metric]) for pair in pairs])
    rows = [[name, *gains] for name, *gains in zip(WITHOUT, *columns, strict=True)]
    notes = [
        f"Each cell is {PLUS} minus {PLUS} without that repair, with the 95% bootstrap interval of "
        "the paired difference, not corrected for the number of cells. Repairs overlap, so they do "
        "not add up to the first row. A dash: no difference.",
        f"{DEVELOPED_MARK} The repairs were developed on this corpus: expect less elsewhere.",
        f"On the first {PAGES} pages of each corpus; none is kept aside. The repairs "
        f"{', '.join(UNSEEN)} change no text.",
    ]
    tables = [
        Table("What each repair adds", ["repair", *headings], rows, notes),
        Table("The repairs", ["repair", "reason"], list(REPAIRS.items())),
    ]
    write_page("ablation", "Ablation of readability-plus", render(tables, "markdown"))


def _gain(change: Change) -> Cell:
    if change.difference == change.low == change.high == 0:
        return None
    return cells.change(change, digits=4)
