"""One page of results/ for each contest."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pithbench
from benchmarks.leaderboard import pages
from benchmarks.leaderboard.contest import LEARNED, OTHERS, PLUS, PORT, Contest
from benchmarks.leaderboard.measure import measure, without_page_text
from pithbench.report.summary import Report
from pithbench.report.views.outline import report_tables
from pithbench.tables.render import render
from pithbench_adapters import Worker, prepare

TRAINED_ON = ("wcxb", "aeb")
SLICE_TABLES = ("quality", "structure")


def publish(contest: Contest, runs: Path) -> None:
    learned = _cross_validated(runs) if contest.corpus in TRAINED_ON else LEARNED
    specs = [spec for spec in (PORT, PLUS, learned, *OTHERS) if spec not in contest.left_out]
    without_page_text(measure(runs / contest.name, [contest.corpus], specs, **contest.options))
    report = stored_report(contest, runs, by=contest.sliced_by)
    tables = [
        table
        for table in report_tables(report)
        if table.key in SLICE_TABLES or table.scope not in {s.title for s in report.sections[1:]}
    ]
    parts = [render(tables, "markdown")]
    if contest.plots:
        parts += ["## Plots", pages.pictures(report.write("svg", pages.plot_folder(contest.name)))]
    pages.write_page(contest.name, contest.title or contest.corpus, *parts)


def stored_report(contest: Contest, runs: Path, **options: Any) -> Report:
    return pithbench.summarize(runs / "baselines" / contest.name, **options)


def _cross_validated(runs: Path) -> str:
    """The SPEC that answers each page with a model that never saw its site."""
    folds, stamp = runs / "folds", runs / "folds.digest"
    with Worker(prepare(LEARNED)) as worker:
        digest = worker.handshake.source_digest or ""
    if not stamp.exists() or stamp.read_text() != digest:
        shutil.rmtree(folds, ignore_errors=True)
        runs.mkdir(parents=True, exist_ok=True)
        (model := runs / "all.json").unlink(missing_ok=True)
        train = [sys.executable, "-m", "pithbench", "train", *TRAINED_ON, "--from-scratch"]
        subprocess.check_call([*train, "--out", str(model), "--keep-folds", str(folds)])
        stamp.write_text(digest)
    return f"{LEARNED},model={folds}"
