"""results/probes.md. Each probe is a run of its own, so that a stop costs at most one."""

from pathlib import Path
from typing import Any

from benchmarks.leaderboard import pages
from benchmarks.leaderboard.contest import LEARNED, PLUS, PORT, RIVALS, WHOLE_PAGE
from benchmarks.leaderboard.measure import afresh
from pithbench.probes import load_probes, run_probes
from pithbench.probes.catalog import PROBES
from pithbench.tables.render import render

EVERYONE = [PORT, PLUS, LEARNED, *RIVALS, *WHOLE_PAGE]
REQUESTS: dict[str, dict[str, Any]] = {
    **{name: {"names": [name], "extractors": [*EVERYONE, "trafilatura@2.1.0"]} for name in PROBES},
    # Each rewrite is a pass over the pages. pith is left out, as it was trained on them.
    "robustness": {
        "names": ["robustness"],
        "extractors": [spec for spec in EVERYONE if spec != LEARNED],
        "corpora": ["aeb"],
        "limit": 30,
    },
    "predictor-on-real-pages": {
        "names": ["predictor"],
        "extractors": [PORT, PLUS],
        "corpora": ["aeb", "wcxb"],
    },
}


def measure(name: str, runs: Path) -> None:
    afresh(runs / "probes" / name, run_probes, **REQUESTS[name])


def publish(runs: Path) -> None:
    plots = pages.plot_folder("probes")
    parts = ["[docs/probes.md](../docs/probes.md) describes each probe."]
    set_ups = []
    for name in REQUESTS:
        finished = load_probes(runs / "probes" / name)
        *tables, set_up = finished.tables()
        set_ups.append(set_up)
        shown = pages.pictures(finished.save_plots(plots))
        parts += filter(None, [f"## {name}", render(tables, "markdown"), shown])
    pages.write_page("probes", "Probes", *parts, render(set_ups[:1], "markdown"))
