"""What pithbench adds to an extractor's own time, and the memory of `extract`. Prints Markdown.

python -m benchmarks.run_cost    # needs wcxb, two idle cores and about four minutes

Only times and memory are read, and no output.
"""

import argparse
import json
import os
import resource
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any

import pithbench
from pithbench.documents.extracting import extract
from pithbench.documents.writing import write_documents
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_corpora import cache_dir, open_corpus

PAGES = 300
CRAWL_PAGES = 100_000
SPLIT = "kept-aside"
PLUS = "readability-plus"

Measures = dict[str, float]


class Stopwatch(pithbench.Observer):
    def __init__(self) -> None:
        self.starts: Measures = {}

    def begin(self, phase: str, total: int | None, done: int = 0) -> None:
        self.starts[phase] = perf_counter()


def _measured(function: Callable[..., Measures | None], *arguments: object) -> Measures:
    start, before = perf_counter(), sum(os.times()[:4])
    own = function(*arguments) or {}
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return own | {
        "wall": perf_counter() - start,
        "cpu": sum(os.times()[:4]) - before,
        "mb": peak_mb,
    }


def in_fresh_process(function: Callable[..., Measures | None], *arguments: object) -> Measures:
    """Seconds on the clock, CPU seconds with those of its children, and its own peak memory."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_measured, function, *arguments).result()


def bare_trafilatura(pages: int) -> Measures:
    import trafilatura

    start = perf_counter()
    for page in islice(open_corpus("wcxb").pages(), pages):
        trafilatura.extract(page.read(), url=page.url)
    return {"extraction": perf_counter() - start}


def whole_run(spec: str, options: dict[str, Any]) -> Measures:
    watch = Stopwatch()
    with tempfile.TemporaryDirectory() as out:
        pithbench.summarize(pithbench.run("wcxb", spec, out=out, observer=watch, **options)).brief()
    return {"extraction": watch.starts["scoring"] - watch.starts["extracting"]}


def overhead(pages: int) -> Table:
    bare, runs = in_fresh_process(bare_trafilatura, pages), []
    for jobs in (1, 2):
        empty_the_cache()
        options = {"repeat": 1, "limit": pages, "jobs": jobs}
        runs.append(in_fresh_process(whole_run, "trafilatura", options))
    one, two = runs
    rows: list[list[Cell]] = [
        ["bare loop", f"{bare['extraction']:.1f}", None],
        ["one job", f"{one['extraction']:.1f}", f"{one['wall']:.1f}"],
        ["two jobs", f"{two['extraction']:.1f}", f"{two['wall']:.1f}"],
    ]
    note = (
        f"With one job, extraction takes {one['extraction'] / bare['extraction']:.2f} times the "
        f"bare loop. Two jobs are {one['wall'] / two['wall']:.2f} times as fast as one, over the "
        "whole run."
    )
    columns = ["", "extraction, s", "whole run and report, s"]
    return Table(f"trafilatura on {pages} pages of wcxb, one repeat", columns, rows, [note])


def empty_the_cache() -> None:
    for entry in cache_dir().glob("scoring/[!.]*"):
        entry.unlink()


def bare_loop(split: str, pages: int | None) -> None:
    """Reads each page, and writes its Markdown and metadata as a line of JSON."""
    chosen = (page for page in open_corpus("wcxb").pages() if page.tags["split"] == split)
    with tempfile.TemporaryFile("w") as stream:
        for page in islice(chosen, pages):
            print(json.dumps([page.url, *_plus(page.read(), page.url)]), file=stream)


def _plus(html: str, url: str | None) -> list[str | None]:
    import pithbench_readability

    article = pithbench_readability.parse(html, url, repairs="all")
    return [article.title, article.markdown] if article else []


def _against(title: str, bare: Measures, cases: dict[str, Measures]) -> Table:
    rows: list[list[Cell]] = [
        [name, *(f"{x:.2f}" for c in ("wall", "cpu") for x in (case[c], case[c] / bare[c]))]
        for name, case in ({"bare loop": bare} | cases).items()
    ]
    return Table(title, ["", "clock, s", "times bare", "CPU, s", "times bare "], rows)


def second_run(pages: int | None) -> Table:
    """The scores of unchanged outputs are cached too, so the cost depends on how many change."""
    options = {"where": {"split": SPLIT}, "limit": pages, "output": "markdown", "jobs": 1}
    bare = in_fresh_process(bare_loop, SPLIT, pages)
    empty_the_cache()
    cases = {"first run": in_fresh_process(whole_run, PLUS, options)}
    changed = f"{PLUS},char_threshold=400"
    cases["second run, one option changed"] = in_fresh_process(whole_run, changed, options)
    empty_the_cache()
    in_fresh_process(whole_run, "all-text", options | {"repeat": 1})
    cases["second run, every output changed"] = in_fresh_process(whole_run, PLUS, options)
    return _against(f"{PLUS} on the {SPLIT} pages of wcxb, as Markdown, one job", bare, cases)


def documents(corpus: str, spec: str, options: dict[str, Any]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_documents(extract(corpus, spec, **options), Path(folder, "documents.jsonl"))


def documents_cost(pages: int | None) -> Table:
    options = {"where": {"split": "tuning"}, "limit": pages, "jobs": 1}
    bare = in_fresh_process(bare_loop, "tuning", pages)
    cases = {"extract --out": in_fresh_process(documents, "wcxb", PLUS, options)}
    return _against(f"Documents of the tuning pages of wcxb by {PLUS}, one job", bare, cases)


def documents_memory(most: int) -> Table:
    rows: list[list[Cell]] = []
    for pages in (most // 100, most // 10, most):
        with tempfile.TemporaryDirectory() as folder:
            crawl = Path(folder, "crawl.jsonl")
            with crawl.open("w") as stream:
                for n in range(pages):
                    html = f"<p>{f'Page {n} says a few words. ' * 40}"
                    print(
                        json.dumps({"url": f"https://example.org/{n}", "html": html}), file=stream
                    )
            found = in_fresh_process(documents, str(crawl), "all-text", {"jobs": 1})
        rows.append([pages, round(found["mb"]), f"{1000 * found['cpu'] / pages:.2f}"])
    columns = ["pages", "peak memory of the main process, MB", "CPU a page, ms"]
    return Table("Documents of small generated pages by all-text", columns, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, help="fewer pages, to try the benchmark itself")
    limit = parser.parse_args().limit
    tables = [overhead(limit or PAGES), second_run(limit)]
    tables += [documents_cost(limit)]
    print(render([*tables, documents_memory(100 * limit if limit else CRAWL_PAGES)], "markdown"))
