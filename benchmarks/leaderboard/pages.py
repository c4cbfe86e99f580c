"""The pages that scripts of benchmarks/ print, and the baseline that gates the port."""

import re
import subprocess
import sys

import pithbench
from benchmarks.leaderboard.contest import PLUS, PORT, named
from benchmarks.leaderboard.job import CHECKOUT, Job, made_by

# Each page's title, and its scripts with their arguments: in full, and for a trial on N pages.
SCRIPTS = {
    "speed": ("The speed of our extractors", [("port_speed --pages 300", "port_speed --pages N")]),
    "cost": ("What a run costs", [("run_cost", "run_cost --limit N")]),
    "judge": (
        "How good the judge is",
        [
            ("block_labels --limit 300", "block_labels --limit N"),
            ("structure_labels --limit 150", "structure_labels --limit N"),
        ],
    ),
    "retrieval": (
        "Retrieval",
        [
            ("retrieval --runs RUNS", "retrieval --pages N --runs RUNS"),
            ("retrieval_scale", "retrieval_scale 100"),
        ],
    ),
}


def from_scripts(name: str, job: Job) -> None:
    title, scripts = SCRIPTS[name]
    values = {"N": str(job.pages), "RUNS": str(job.runs.absolute() / name)}
    parts = []
    for full, trial in scripts:
        script, *words = (values.get(word, word) for word in (trial if job.pages else full).split())
        command = [sys.executable, "-m", f"benchmarks.{script}", *words]
        printed = subprocess.check_output(command, encoding="utf-8", cwd=CHECKOUT)
        parts.append(re.sub(r"\A# .*", "", printed))
    job.write_page(name, title, made_by(name), *parts)


def baseline(job: Job) -> None:
    """What `.ci/run` gates the port against."""
    run = job.measure("gate", ["fixtures", "reported", "aeb"], named([PORT, PLUS]), repeat=2)
    pithbench.save_baseline(run, job.results / "baselines" / "port", replace=True)
