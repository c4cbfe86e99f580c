"""What scoring costs: Markdown against text in time, and long pages in memory. Prints Markdown.

python benchmarks/scoring_cost.py [--limit PAGES] [--megabytes N]    # needs wcxb; Linux or macOS
"""

import argparse
import json
import random
import resource
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import pithbench
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_adapters import DEFAULT_SPECS, OutputFormat

Result = TypeVar("Result")

OUTPUTS: tuple[OutputFormat, ...] = ("text", "markdown")
ROUNDS = 3
RSS_BYTES = 1 if sys.platform == "darwin" else 1024
PARAGRAPH_WORDS = 60


def _rescore(run: Path) -> tuple[float, float]:
    pithbench.rescore(run, jobs=1)
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    seconds = sum(usage.ru_utime + usage.ru_stime for usage in (own, children))
    return seconds, max(own.ru_maxrss, children.ru_maxrss) * RSS_BYTES / 1e6


def in_fresh_process(function: Callable[..., Result], *arguments: object) -> Result:
    """A child starts with its parent's peak of memory, so the main process does no work."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def scoring(run: Path) -> tuple[float, float]:
    """The CPU seconds of all processes that score a run, and the peak MB of the largest."""
    return in_fresh_process(_rescore, run)


def extract(
    corpus: str, specs: list[str], out: Path, output: OutputFormat, limit: int | None
) -> None:
    pithbench.run(corpus, specs, out=out, repeat=1, limit=limit, output=output)


def time_table(folder: Path, limit: int | None) -> Table:
    rows: list[list[Cell]] = []
    for specs in (list(DEFAULT_SPECS), ["trafilatura"]):
        runs = [folder / f"{output}-{len(specs)}" for output in OUTPUTS]
        for run, output in zip(runs, OUTPUTS, strict=True):
            in_fresh_process(extract, "wcxb", specs, run, output, limit)
        rounds = [[scoring(run)[0] for run in runs] for _ in range(ROUNDS)]
        text, markdown = map(min, zip(*rounds, strict=True))
        rows.append([", ".join(specs), f"{text:.1f}", f"{markdown:.1f}", f"{markdown / text:.2f}"])
    note = f"CPU time of scoring again with one job, the least of {ROUNDS} rounds."
    columns = ["extractors", "text run, s", "Markdown run, s", "ratio"]
    return Table(f"Scoring {f'{limit} pages of ' if limit else ''}wcxb", columns, rows, [note])


def write_long_page(path: Path, megabytes: float) -> None:
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 8))) for _ in range(5000)]
    count = int(megabytes * 1e6 / 6 / PARAGRAPH_WORDS)
    paragraphs = [" ".join(rng.choices(words, k=PARAGRAPH_WORDS)) + "." for _ in range(count)]
    html = "<nav>Home</nav>" + "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    path.write_text(json.dumps({"id": "long", "html": html, "text": "\n\n".join(paragraphs)}))


def memory_table(folder: Path, megabytes: float) -> Table:
    sizes = (0.01, megabytes)
    for size in sizes:
        in_fresh_process(write_long_page, folder / f"{size}.jsonl", size)
    rows: list[list[Cell]] = []
    for output in OUTPUTS:
        peaks = []
        for size in sizes:
            run = folder / f"{output}-{size}-mb"
            in_fresh_process(
                extract, str(folder / f"{size}.jsonl"), ["all-text"], run, output, None
            )
            peaks.append(scoring(run)[1])
        rows.append([output, *map(round, peaks), f"{(peaks[1] - peaks[0]) / megabytes:.1f}"])
    columns = ["run", "short page, MB", f"{megabytes:g} MB of prose, MB", "MB for each MB"]
    note = "One page, all of it gold, as all-text gives it. Peak memory of the largest process."
    return Table("Scoring a long page", columns, rows, [note])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--megabytes", type=float, default=8)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables = [
            time_table(Path(scratch), arguments.limit),
            memory_table(Path(scratch), arguments.megabytes),
        ]
    print(render(tables, "markdown"))
