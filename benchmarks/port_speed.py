"""Time our extractors and their rivals from a page's bytes to Markdown, in one run.

    python -m benchmarks.port_speed [--pages N] [CORPUS]

Each extractor runs in a worker of its own, and they take turns on each page. Decoding is the same
library call for all, so it is timed once and added to each. Install the project from a wheel, as
users do: an editable install leaves the port uncompiled, and the table says which it was.
Pages that are kept aside from tuning are left out.
"""

import argparse
import time
from contextlib import ExitStack

import numpy as np

from pithbench.tables.cells import milliseconds
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_adapters import Worker, prepare
from pithbench_corpora import open_corpus
from pithbench_corpora.files import decode_html
from pithbench_readability.dom import tree

REFERENCE = "trafilatura"
SPECS = ("readability-plus", "pith", REFERENCE, "rs-trafilatura", "resiliparse")


def measure(corpus: str, count: int | None) -> dict[str, list[float]]:
    """Each extractor's CPU milliseconds, on the pages that none of them failed."""
    pages = [
        page for page in open_corpus(corpus).pages() if page.tags.get("split", "tuning") == "tuning"
    ]
    if count and count < len(pages):
        pages = [pages[number * len(pages) // count] for number in range(count)]
    times: dict[str, list[float]] = {spec: [] for spec in SPECS}
    with ExitStack() as stack:
        workers = {
            spec: stack.enter_context(Worker(prepare(spec, lambda _: None, output="markdown")))
            for spec in SPECS
        }
        for number, page in enumerate(pages):
            data = page.read().encode(errors="replace")
            start = time.process_time()
            html = decode_html(data, "text/html; charset=utf-8")
            decoding = 1000 * (time.process_time() - start)
            first = number % len(SPECS)
            turns = SPECS[first:] + SPECS[:first]
            replies = {spec: workers[spec].extract(html, page.url) for spec in turns}
            if all(reply.cpu_ms is not None for reply in replies.values()):
                for spec, reply in replies.items():
                    times[spec].append(decoding + (reply.cpu_ms or 0))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("corpus", nargs="?", default="wcxb")
    parser.add_argument("--pages", type=int, help="take this many, evenly spread")
    options = parser.parse_args()
    times = measure(options.corpus, options.pages)
    rows: list[list[Cell]] = [
        [
            spec,
            *(milliseconds(float(ms)) for ms in (np.mean(own), *np.percentile(own, [50, 95]))),
            f"{sum(times[REFERENCE]) / sum(own):.2f}",
        ]
        for spec, own in times.items()
    ]
    columns = ["extractor", "mean CPU ms", "median", "p95", f"times as fast as {REFERENCE}"]
    build = "pure Python" if tree.__file__.endswith(".py") else "compiled with mypyc"
    note = (
        f"{len(times[REFERENCE]):,} pages of {options.corpus}, none of them kept aside from "
        f"tuning. The port was {build}."
    )
    print(render([Table("From bytes to Markdown", columns, rows, [note])], "markdown"))


if __name__ == "__main__":
    main()
