"""Rebuild results/, the published results in the package, and the README's table.

It continues where it stopped, and runs again only the extractors that have changed. Each part has a
process of its own, which is ended if it and its workers together pass the total of memory.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.leaderboard import ablation, corpora, overview, pages, probes
from benchmarks.leaderboard.job import RESULTS, Job
from benchmarks.leaderboard.watch import run_within

PARTS: dict[str, Callable[[Job], None]] = {
    "leaderboard": overview.measure,
    "overview": overview.write,
    "corpora": corpora.publish,
    "ablation": ablation.publish,
    "probes": probes.publish,
    **{name: partial(pages.from_scripts, name) for name in pages.SCRIPTS},
    "baseline": pages.baseline,
}

parser = argparse.ArgumentParser("python -m benchmarks.leaderboard", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--runs", type=Path, default="runs/leaderboard", help="for the raw outputs")
parser.add_argument("--memory", type=int, default=8192, metavar="MB", help="default: 8192")
parser.add_argument("--results", type=Path, help="write the pages here, and not over results/")
parser.add_argument("--pages", type=int, metavar="N", help="a trial: N pages of each corpus")
parser.add_argument("-e", dest="only", action="append", metavar="SPEC", help="a trial: only this")
parser.add_argument("--watched", metavar="PART", help=argparse.SUPPRESS)
given = parser.parse_args()
if unknown := set(given.parts) - set(PARTS):
    parser.error(f"there is no part {min(unknown)}; choose from {', '.join(PARTS)}")
if (given.pages or given.only) and not given.results:
    parser.error("a trial must not replace the published results; add --results DIR")
if given.watched:
    PARTS[given.watched](Job(given.runs, given.results or RESULTS, given.pages, given.only or ()))
else:
    for part in given.parts or PARTS:
        command = [sys.executable, "-m", __package__, *sys.argv[1:], "--watched", part]
        print(f"Rebuilt {part}, with at most {run_within(command, given.memory):,} MB", flush=True)
