"""How the time and memory of a search grow with pages and queries.

python -m benchmarks.retrieval_scale [PAGES...]

Pages have 300 words drawn by Zipf's law, and there is a query for every tenth page. Each size has
a process of its own, which cuts the chunks, builds the index and searches it.
"""

import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from pithbench.retrieval.page import ChunkRecord, PageChunker
from pithbench.retrieval.queries import Queries, Query, in_order
from pithbench.retrieval.search import Search
from pithbench.score import Labels
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_corpora import Gold

SENTENCES, WORDS, VOCABULARY = 20, 15, 200_000


def sentences(page: int) -> list[str]:
    ranks = VOCABULARY ** np.random.default_rng(page).random((SENTENCES, WORDS))
    return [" ".join(f"w{rank}" for rank in row) + "." for row in ranks.astype(int).tolist()]


def measure(pages: int) -> list[Cell]:
    answers = (sentences(page)[page % SENTENCES] for page in range(0, pages, 10))
    queries = Queries(in_order(Query(" ".join(text.split()[::2]), text) for text in answers))

    def chunked() -> Iterator[tuple[str, list[int], list[ChunkRecord]]]:
        for page in range(pages):
            text = " ".join(sentences(page))
            chunker = PageChunker(queries, Labels(Gold()), f"<p>{text}")
            yield str(page), chunker.answers, chunker.chunks(text)

    start = time.process_time()
    search = Search(queries, chunked())
    cut = time.process_time()
    found = sum(outcome.fate == "found" for outcome in search.outcomes())
    end = time.process_time()
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    per_page = [1000 * seconds / pages for seconds in (cut - start, end - cut)]
    return [pages, len(queries.items), found, *per_page, peak_mb]


if __name__ == "__main__":
    sizes = [*map(int, sys.argv[1:])] or [1000, 10_000, 100_000]
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        rows = list(pool.map(measure, sizes))
    columns = ["pages", "queries", "found", "chunks, ms a page", "search, ms a page", "peak MB"]
    print(render([Table("The cost of retrieval, in CPU time", columns, rows)], "markdown"))
