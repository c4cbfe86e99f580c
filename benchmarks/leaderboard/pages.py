"""Writing pages of results/, and the parts that are one page each."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import pithbench
from benchmarks.leaderboard.contest import PLUS, PORT
from benchmarks.leaderboard.measure import measure, without_page_text

CHECKOUT = Path(__file__).resolve().parents[2]
RESULTS = CHECKOUT / "results"
PLOTS = RESULTS / "plots"

TRAFILATURA_RELEASES = ["1.0.0", "1.4.1", "1.6.4", "1.8.1", "1.12.2", "2.0.0", "2.1.0", "2.4.0"]
# Pages that scripts of benchmarks/ print: their titles, and the scripts with their arguments.
SCRIPTS = {
    "block-labels": ("How good the derived block labels are", ["block_labels"]),
    "structure-labels": (
        "How fair Markdown's judge is",
        ["markup_cost --limit 300", "structure_labels --limit 375"],
    ),
    "speed": ("The speed of our extractors", ["port_speed", "pith_speed --every 3"]),
    "cost": ("What a run costs", ["run_cost", "scoring_cost --limit 500", "explorer"]),
    "cluster": ("What a run on a cluster costs", ["cluster_scale"]),
    "port-scaling": ("How the port's cost grows", ["port_scaling"]),
    "port-harm": ("Where the repairs do harm", ["port_harm"]),
    "pith-learning": ("What pith learns from a few pages", ["pith_learning"]),
}


def write_page(name: str, title: str, *parts: str) -> None:
    RESULTS.mkdir(exist_ok=True)
    text = "\n\n".join(part.strip() for part in (f"# {title}", *parts))
    (RESULTS / f"{name}.md").write_text(text + "\n", "utf-8")


def pictures(paths: Iterable[Path]) -> str:
    return "\n\n".join(f"![{path.stem}]({path.relative_to(RESULTS).as_posix()})" for path in paths)


def plot_folder(name: str) -> Path:
    shutil.rmtree(PLOTS / name, ignore_errors=True)
    return PLOTS / name


def history(runs: Path) -> None:
    specs = [f"trafilatura@{release},include_comments=false" for release in TRAFILATURA_RELEASES]
    run = measure(runs / "history", ["aeb"], specs, repeat=1)
    report = pithbench.summarize(without_page_text(run))
    plots = report.write("svg", plot_folder("history"))
    for path in plots:
        if "history" not in path.stem:
            path.unlink()
    shown = pictures(path for path in plots if path.exists())
    write_page("history", "trafilatura's releases on aeb", shown, report.render("markdown"))


def baseline(runs: Path) -> None:
    """What `.ci/run` gates the port against."""
    run = measure(runs / "gate", ["fixtures", "reported", "aeb"], [PORT, PLUS], repeat=2)
    pithbench.save_baseline(run, RESULTS / "baselines" / "port", replace=True)


def from_script(name: str, runs: Path) -> None:
    title, scripts = SCRIPTS[name]
    parts = []
    for call in (f"-m benchmarks.{script}" for script in scripts):
        printed = subprocess.check_output([sys.executable, *call.split()], encoding="utf-8")
        parts += [f"From `python {call}`.", re.sub(r"\A# .*", "", printed)]
    write_page(name, title, *parts)
