"""pith's CPU time beside trafilatura's on wcxb, page by page in their ordinary workers.

python -m benchmarks.pith_speed [--every N]
"""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack

import numpy as np

from pithbench.tables.cells import milliseconds
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_adapters import OutputFormat, Worker, prepare
from pithbench_corpora import Page, open_corpus
from pithbench_pith.model_file import SHIPPED

SPECS = ("trafilatura", "pith", "readability-plus")
OUTPUTS: tuple[OutputFormat, ...] = ("text", "markdown")


def measure(pages: Sequence[Page], output: OutputFormat) -> list[Sequence[Cell]]:
    with ExitStack() as stack:
        workers = [stack.enter_context(Worker(prepare(spec, output=output))) for spec in SPECS]
        replies = (
            [worker.extract(html, url) for worker in workers]
            for html, url in ((page.read(), page.url) for page in pages)
        )
        times = np.array([[reply.cpu_ms for reply in row] for row in replies], float)
    times = times[~np.isnan(times).any(axis=1)].T
    return [
        (
            spec,
            output,
            len(ms),
            *(milliseconds(float(one)) for one in (ms.mean(), *np.percentile(ms, [50, 95]))),
            f"{ms.mean() / times[0].mean():.2f}",
        )
        for spec, ms in zip(SPECS, times, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use each Nth page")
    pages = list(open_corpus("wcxb").pages())[:: parser.parse_args().every]
    table = Table(
        "CPU time on wcxb",
        ("extractor", "output", "pages", "cpu-ms", "median", "p95", "times trafilatura"),
        [row for output in OUTPUTS for row in measure(pages, output)],
        [
            "From HTML string to result, on one thread, for the pages that all three finished.",
            f"The shipped model has {SHIPPED.stat().st_size / 1e6:.2f} MB.",
        ],
    )
    print(render([table], "markdown"), end="")


if __name__ == "__main__":
    main()
