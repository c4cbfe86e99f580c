"""What the runner adds to an extractor's own time, and how a run grows. Prints Markdown.

python benchmarks/run_cost.py    # needs wcxb and daniel, two idle cores and about ten minutes
"""

import json
import resource
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter, process_time

import pithbench
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_corpora import open_corpus

SCORED = ["trafilatura", "readability", "readability-lxml", "all-text"]
SIZES = (2_000, 20_000)
DISTINCT_PAGES = 500
RSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10

Measures = dict[str, float]


class Stopwatch(pithbench.Observer):
    def __init__(self) -> None:
        self.starts: Measures = {}

    def begin(self, phase: str, total: int | None, done: int = 0) -> None:
        self.starts[phase] = perf_counter()


def bare_loop() -> Measures:
    import trafilatura

    start, cpu = perf_counter(), process_time()
    for page in open_corpus("wcxb").pages():
        trafilatura.extract(page.read(), url=page.url)
    return {"extraction": perf_counter() - start, "cpu": process_time() - cpu}


def scoring() -> Measures:
    with tempfile.TemporaryDirectory() as out:
        pithbench.run("wcxb", SCORED, out=out, repeat=1)
        cpu = process_time()
        pithbench.rescore(out, jobs=1)
        return {"cpu": process_time() - cpu}


def whole_run(corpus: str, extractors: list[str], jobs: int) -> Measures:
    watch, start = Stopwatch(), perf_counter()
    with tempfile.TemporaryDirectory() as out:
        run = pithbench.run(corpus, extractors, out=out, repeat=1, jobs=jobs, observer=watch)
        pithbench.summarize(run).render()
    return {
        "extraction": watch.starts["scoring"] - watch.starts["extracting"],
        "total": perf_counter() - start,
        "peak": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_UNITS_PER_MB,
    }


def in_fresh_process(function: Callable[..., Measures], *arguments: object) -> Measures:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def overhead() -> Table:
    bare, scored = in_fresh_process(bare_loop), in_fresh_process(scoring)
    one, two = (in_fresh_process(whole_run, "wcxb", ["trafilatura"], jobs) for jobs in (1, 2))
    rows: list[list[Cell]] = [
        ["bare loop", f"{bare['extraction']:.1f}", None],
        ["one job", f"{one['extraction']:.1f}", f"{one['total']:.1f}"],
        ["two jobs", f"{two['extraction']:.1f}", f"{two['total']:.1f}"],
    ]
    slowdown = one["extraction"] / bare["extraction"]
    note = (
        f"With one job, extraction takes {slowdown:.2f} times the bare loop. "
        f"Two jobs are {one['total'] / two['total']:.2f} times as fast as one, over the whole run. "
        f"Scoring {', '.join(SCORED)} on all default metrics, with reading and writing, takes "
        f"{scored['cpu'] / bare['cpu']:.2f} of the bare loop's CPU time."
    )
    columns = ["", "extraction, s", "whole run and report, s"]
    return Table("trafilatura on wcxb, one repeat", columns, rows, [note])


def growth(folder: Path) -> Table:
    records = []
    for number, page in enumerate(islice(open_corpus("daniel").pages(), DISTINCT_PAGES)):
        (folder / f"{number}.html").write_text(page.read(), "utf-8-sig")
        records.append({"file": f"{number}.html", "text": page.gold.text})
    rows: list[list[Cell]] = []
    for size in SIZES:
        index = folder / f"{size}.jsonl"
        with index.open("w") as stream:
            for number, record in enumerate(islice(cycle(records), size)):
                stream.write(json.dumps({"id": number} | record) + "\n")
        found = in_fresh_process(whole_run, str(index), ["readability"], 2)
        seconds = found["total"]
        rows.append([size, f"{seconds:.1f}", f"{1000 * seconds / size:.1f}", round(found["peak"])])
    columns = ["pages", "whole run and report, s", "ms a page", "main process, peak MB"]
    note = f"{DISTINCT_PAGES} pages of daniel with their gold, over and over."
    return Table("readability with two jobs, one repeat", columns, rows, [note])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(render([overhead(), growth(Path(scratch))], "markdown"))
