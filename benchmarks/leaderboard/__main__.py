"""Rebuild results/, and the README's table.

python -m benchmarks.leaderboard [PART...] [--runs DIR] [--memory MB]

It continues where it stopped, and runs again only the extractors that have changed. Each part has a
process of its own, which is ended if it and its workers together pass the total of memory.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.leaderboard import ablation, corpora, overview, pages, probes
from benchmarks.leaderboard.contest import CONTESTS
from benchmarks.leaderboard.watch import run_within

PARTS: dict[str, Callable[[Path], None]] = {
    **{contest.name: partial(corpora.publish, contest) for contest in CONTESTS},
    "overview": overview.publish,
    "ablation": ablation.publish,
    "history": pages.history,
    **{f"probe-{name}": partial(probes.measure, name) for name in probes.REQUESTS},
    "probes": probes.publish,
    **{name: partial(pages.from_script, name) for name in pages.SCRIPTS},
    "baseline": pages.baseline,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--runs", type=Path, default="runs/leaderboard", help="for the raw outputs")
parser.add_argument("--memory", type=int, default=8192, metavar="MB", help="default: 8192")
parser.add_argument("--watched", action="store_true", help=argparse.SUPPRESS)
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"there is no part {min(unknown)}; choose from {', '.join(PARTS)}")
for part in arguments.parts or PARTS:
    if arguments.watched:
        PARTS[part](arguments.runs)
    else:
        command = [sys.executable, "-m", __package__, part, "--runs", str(arguments.runs)]
        peak_mb = run_within([*command, "--watched"], arguments.memory)
        print(f"Rebuilt {part}, with at most {peak_mb:,} MB", flush=True)
