"""What the runner adds to an extractor's own time. Prints Markdown.

python -m benchmarks.run_cost    # needs wcxb, two idle cores and about a minute
"""

import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from time import perf_counter

import pithbench
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_corpora import open_corpus

PAGES = 300

Measures = dict[str, float]


class Stopwatch(pithbench.Observer):
    def __init__(self) -> None:
        self.starts: Measures = {}

    def begin(self, phase: str, total: int | None, done: int = 0) -> None:
        self.starts[phase] = perf_counter()


def bare_loop() -> Measures:
    import trafilatura

    start = perf_counter()
    for page in islice(open_corpus("wcxb").pages(), PAGES):
        trafilatura.extract(page.read(), url=page.url)
    return {"extraction": perf_counter() - start}


def whole_run(jobs: int) -> Measures:
    watch, start = Stopwatch(), perf_counter()
    with tempfile.TemporaryDirectory() as out:
        run = pithbench.run(
            "wcxb", "trafilatura", out=out, repeat=1, limit=PAGES, jobs=jobs, observer=watch
        )
        pithbench.summarize(run).brief()
    extraction = watch.starts["scoring"] - watch.starts["extracting"]
    return {"extraction": extraction, "total": perf_counter() - start}


def in_fresh_process(function: Callable[..., Measures], *arguments: object) -> Measures:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def overhead() -> Table:
    bare = in_fresh_process(bare_loop)
    one, two = (in_fresh_process(whole_run, jobs) for jobs in (1, 2))
    rows: list[list[Cell]] = [
        ["bare loop", f"{bare['extraction']:.1f}", None],
        ["one job", f"{one['extraction']:.1f}", f"{one['total']:.1f}"],
        ["two jobs", f"{two['extraction']:.1f}", f"{two['total']:.1f}"],
    ]
    slowdown = one["extraction"] / bare["extraction"]
    note = (
        f"With one job, extraction takes {slowdown:.2f} times the bare loop. "
        f"Two jobs are {one['total'] / two['total']:.2f} times as fast as one, over the whole run."
    )
    columns = ["", "extraction, s", "whole run and report, s"]
    return Table(f"trafilatura on {PAGES} pages of wcxb, one repeat", columns, rows, [note])


if __name__ == "__main__":
    print(render([overhead()], "markdown"))
