"""results/probes.md. The probes of generated pages are one run, and each on real pages another."""

from typing import Any

from benchmarks.leaderboard.contest import OURS, PLUS, PORT, RIVALS, SLOW
from benchmarks.leaderboard.job import Job, made_by
from pithbench.cli.progress import progress_bar
from pithbench.probes import run_probes
from pithbench.probes.catalog import PROBES
from pithbench.tables.render import render

REQUESTS: dict[str, dict[str, Any]] = {
    "generated": {
        "names": [name for name in PROBES if name != "robustness"],
        "extractors": [*OURS, *RIVALS, "trafilatura@2.1.0", "all-text"],
    },
    # Each rewrite is a pass over the pages. pith is left out, as it was trained on them.
    "robustness": {
        "names": ["robustness"],
        "extractors": [PLUS, PORT, *(spec for spec in RIVALS if spec not in SLOW)],
        "corpora": ["aeb"],
        "limit": 30,
    },
}


def publish(job: Job) -> None:
    plots = job.plot_folder("probes")
    parts = [f"[docs/probes.md](../docs/probes.md) describes each probe. {made_by('probes')}"]
    for name, request in REQUESTS.items():
        request = request | {"extractors": job.chosen(request["extractors"])}
        if job.pages:
            request |= (
                {"limit": job.pages}
                if "limit" in request
                else {"names": request["names"][: job.pages]}
            )
        with progress_bar() as observer:
            out = job.runs / "probes" / name
            finished = run_probes(**request, out=out, observer=observer, renew=True)
        parts += [render(finished.tables(), "markdown"), job.pictures(finished.save_plots(plots))]
    job.write_page("probes", "Probes", *parts)
