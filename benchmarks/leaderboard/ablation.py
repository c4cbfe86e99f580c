"""What each repair of readability-plus adds on each corpus."""

from itertools import islice
from typing import Any

import pithbench
from benchmarks.leaderboard.contest import PLUS, named
from benchmarks.leaderboard.job import Job, made_by
from pithbench.figure import Change
from pithbench.report.views.names import DEVELOPED_MARK
from pithbench.tables import cells
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_readability import REPAIRS

PAGES = 120
RUNS: dict[str, tuple[list[str], dict[str, Any]]] = {
    "reported": (["reported", "reported-2", "reported-3"], {}),
    "wcxb": (["wcxb"], {"where": {"split": "tuning"}, "sample": PAGES}),
}
# These change no text, which is all that these tables score.
UNSEEN = ("predictor", "lazy-images", "title", "byline", "date")
WITHOUT = {"all repairs": "readability"} | {
    name: f"readability,repairs=all-{name}" for name in REPAIRS if name not in UNSEEN
}


def publish(job: Job) -> None:
    without = dict(islice(WITHOUT.items(), job.pages))
    specs = named([PLUS, *without.values()])
    headings, columns = [], []
    for name, (corpora, options) in RUNS.items():
        run = job.measure(f"ablation-{name}", corpora, specs, **options)
        compared = [
            pithbench.compare(f"{run.path}:{spec}", f"{run.path}:{PLUS}").pairs
            for spec in without.values()
        ]
        for corpus, pairs in zip(corpora, zip(*compared, strict=True), strict=True):
            metric = pairs[0].metric or ""
            headings.append(f"{corpus}{DEVELOPED_MARK} {metric}")
            columns.append([_gain(pair.changes[metric]) for pair in pairs])
    rows = [[name, *gains] for name, *gains in zip(without, *columns, strict=True)]
    notes = [
        f"Each cell is {PLUS} minus {PLUS} without that repair, with the 95% bootstrap interval of "
        "the paired difference, not corrected for the number of cells. Repairs overlap, so they do "
        "not add up to the first row. A dash: no difference.",
        f"{DEVELOPED_MARK} The repairs were developed on this corpus: expect less elsewhere.",
        f"Of wcxb, a sample of {PAGES} tuning pages. The repairs "
        f"{', '.join(UNSEEN)} change no text.",
    ]
    tables = [
        Table("What each repair adds", ["repair", *headings], rows, notes),
        Table("The repairs", ["repair", "reason"], list(REPAIRS.items())),
    ]
    job.write_page(
        "ablation", "Ablation of readability-plus", made_by("ablation"), render(tables, "markdown")
    )


def _gain(change: Change) -> Cell:
    if change.difference == change.low == change.high == 0:
        return None
    return cells.change(change, digits=4)
