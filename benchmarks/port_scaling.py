"""Show that the port's time and memory grow in step with the page.

Each shape is parsed at one size and at ten times that size, so linear growth is a ratio of 10 and
quadratic growth one of 100. The ratio of times can reach about 20 where the larger page outgrows
the processor's caches and first meets Python's full garbage collections.
Memory is the peak of Python's allocations, which include lexbor's.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable

from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_readability import LimitError, parse

PARAGRAPH = f"<p>{'The keeper opens the lock at dawn, and the barges wait their turn. ' * 4}</p>"
LINKS = '<ul class="links">' + '<li><a href="/page">Another page of the site</a></li>' * 5 + "</ul>"
SECTION = f"<div><h2>A heading</h2>{PARAGRAPH * 3}{LINKS}</div>"

# Each shape's page for a size, and its smaller size.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "usual page": (lambda n: f"<article>{SECTION * n}</article>", 100),
    "5 MB page": (lambda n: f"<article>{SECTION * n}</article>", 440),
    "table rows": (lambda n: f"<table>{'<tr><td>Lock</td><td>12</td><td>open' * n}</table>", 2000),
    "nested divs": (lambda n: "<div>" * n + PARAGRAPH * 3, 200),
    "text at each level": (lambda n: f"<div>{PARAGRAPH}" * n, 200),
    "nested tables": (lambda n: "<table><tr><td>" * n + PARAGRAPH * 3, 100),
    "removed siblings": (lambda n: PARAGRAPH * 3 + '<div class="menu">x</div>' * n, 2000),
    "line breaks": (lambda n: "<div>" + "A line of text, set apart.<br><br>" * n, 2000),
}


def seconds(html: str, repairs: list[str]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        parse(html, repairs=repairs)
        times.append(time.process_time() - start)
    return min(times)


def megabytes(html: str, repairs: list[str]) -> float:
    tracemalloc.start()
    parse(html, repairs=repairs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main(repairs: list[str]) -> None:
    rows: list[list[Cell]] = []
    for name, (make, size) in SHAPES.items():
        small, large = make(size), make(10 * size)
        cpu, peak = seconds(large, repairs), megabytes(large, repairs)
        growth = cpu / seconds(small, repairs), peak / megabytes(small, repairs)
        amounts: list[Cell] = [f"{len(large) / 1e6:.2f}", cpu, f"{peak:.1f}"]
        rows.append([name, 10 * size, *amounts, *(f"{ratio:.1f}" for ratio in growth)])
    notes = ["Growth is from a tenth of that size."]
    start = time.process_time()
    try:
        parse("<div>" * 1_000_000, repairs=repairs)
    except LimitError:
        notes.append(f"A million nested divs are refused in {time.process_time() - start:.2f} s.")
    columns = ["shape", "size", "page MB", "CPU s", "peak MB", "time growth", "memory growth"]
    print(render([Table("The port on large pages", columns, rows, notes)], "markdown"))


if __name__ == "__main__":
    main(repairs=sys.argv[1:])
