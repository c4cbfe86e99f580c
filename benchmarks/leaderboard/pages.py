"""Writing pages of results/, and the parts that are one page each."""

import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import pithbench
from benchmarks.leaderboard.measure import EVERYONE, ORIGINAL, OURS, SMALL_CORPORA, afresh, measure
from pithbench.probes import run_probes
from pithbench.probes.catalog import PROBES

CHECKOUT = Path(__file__).resolve().parents[2]
RESULTS = CHECKOUT / "results"
PLOTS = RESULTS / "plots"

TRAFILATURA_RELEASES = ["1.0.0", "1.4.1", "1.6.4", "1.8.1", "1.12.2", "2.0.0", "2.1.0", "2.4.0"]
# Each rewrite is a whole pass over the corpus, so the two slowest extractors are left out.
ROBUSTNESS_EXTRACTORS = [spec for spec in EVERYONE if spec not in (ORIGINAL, "defuddle")]


def write_page(name: str, title: str, *parts: str) -> None:
    RESULTS.mkdir(exist_ok=True)
    text = "\n\n".join(part.strip() for part in (f"# {title}", *parts))
    (RESULTS / f"{name}.md").write_text(text + "\n", "utf-8")


def pictures(paths: Iterable[Path]) -> str:
    return "\n\n".join(f"![{path.stem}]({path.relative_to(RESULTS).as_posix()})" for path in paths)


def plot_folder(name: str) -> Path:
    shutil.rmtree(PLOTS / name, ignore_errors=True)
    return PLOTS / name


def without_page_text(run: pithbench.Run) -> pithbench.Run:
    """An error message may quote its page, so what we publish is made from baselines."""
    return pithbench.save_baseline(run, run.path.parent / "baselines" / run.path.name, replace=True)


def history(runs: Path) -> None:
    specs = [f"trafilatura@{release},include_comments=false" for release in TRAFILATURA_RELEASES]
    report = pithbench.summarize(without_page_text(measure(runs / "history", ["aeb"], specs)))
    plots = report.write("svg", plot_folder("history"))
    for path in plots:
        if "history" not in path.stem:
            path.unlink()
    shown = pictures(path for path in plots if path.exists())
    write_page("history", "trafilatura's releases on aeb", shown, report.render("markdown"))


def probes(runs: Path) -> None:
    generated = [name for name in PROBES if name != "robustness"]
    requests = {
        "generated": (generated, [*EVERYONE, "trafilatura@2.1.0"], []),
        "predictor": (["predictor"], OURS, ["aeb", "wcxb"]),
        "robustness": (["robustness"], ROBUSTNESS_EXTRACTORS, ["aeb"]),
    }
    done = {
        name: afresh(runs / f"probes-{name}", run_probes, names, specs, corpora=corpora)
        for name, (names, specs, corpora) in requests.items()
    }
    write_page(
        "probes",
        "Probes",
        "[docs/probes.md](../docs/probes.md) describes each probe.",
        "## Generated pages",
        done["generated"].render("markdown"),
        "## Sweeps",
        pictures(done["generated"].save_plots(plot_folder("probes"))),
        "## The predictor on real pages",
        done["predictor"].render("markdown"),
        "## Rewritten real pages",
        done["robustness"].render("markdown"),
    )


def block_labels(runs: Path) -> None:
    _from_script("block-labels", "How good the derived block labels are", "block_labels.py")


def cost(runs: Path) -> None:
    _from_script("cost", "What a run costs", "run_cost.py")


def port_scaling(runs: Path) -> None:
    _from_script("port-scaling", "How the port's cost grows", "port_scaling.py")


def baseline(runs: Path) -> None:
    """What `.ci/run` gates the port against."""
    run = measure(runs / "gate", SMALL_CORPORA, OURS, repeat=2)
    pithbench.save_baseline(run, RESULTS / "baselines" / "port", replace=True)


def _from_script(name: str, title: str, script: str) -> None:
    command = [sys.executable, f"benchmarks/{script}"]
    printed = subprocess.check_output(command, cwd=CHECKOUT, encoding="utf-8")
    write_page(name, title, f"From `python benchmarks/{script}`.", printed)
