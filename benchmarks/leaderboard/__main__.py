"""Rebuild results/, and the README's table.

python -m benchmarks.leaderboard [PART...] [--runs DIR]

The whole takes under two hours on two idle cores. It continues where it stopped, and measures
again only what has changed.
"""

import argparse
from pathlib import Path

from benchmarks.leaderboard import ablation, overview, pages

PARTS = {
    "corpora": overview.publish,
    "ablation": ablation.publish,
    "history": pages.history,
    "probes": pages.probes,
    "block-labels": pages.block_labels,
    "cost": pages.cost,
    "port-scaling": pages.port_scaling,
    "baseline": pages.baseline,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--runs", type=Path, default="runs/leaderboard", help="for the raw outputs")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"there is no part {min(unknown)}; choose from {', '.join(PARTS)}")
for part in arguments.parts or PARTS:
    print(f"Rebuilding {part}", flush=True)
    PARTS[part](arguments.runs)
