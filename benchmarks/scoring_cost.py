"""CPU time to score four outputs of each wcxb page, against one pass of trafilatura.

python benchmarks/scoring_cost.py [STEP]    # every STEP-th page; the default is all
"""

import sys
from collections import Counter
from contextlib import ExitStack
from itertools import islice
from time import process_time

from pithbench.score import label_page, score_output
from pithbench_adapters import Worker, prepare
from pithbench_corpora import open_corpus

EXTRACTORS = ["trafilatura", "readability", "readability-lxml", "all-text"]


def main(step=1):
    ms = Counter()
    pages = list(islice(open_corpus("wcxb").pages(), 0, None, step))
    with ExitStack() as stack:
        workers = [stack.enter_context(Worker(prepare(spec))) for spec in EXTRACTORS]
        for page in pages:
            html = page.read()
            replies = [worker.extract(html, page.url) for worker in workers]
            ms["trafilatura"] += replies[0].cpu_ms or 0
            start = process_time()
            labels = label_page(page.gold, html)
            labelled = process_time()
            for reply in replies:
                score_output(labels, reply.text)
            ms["labelling"] += 1000 * (labelled - start)
            ms["four outputs"] += 1000 * (process_time() - labelled)
    for name, total in ms.items():
        print(f"{name:<13} {total / len(pages):6.1f} ms a page")
    ratio = (ms["labelling"] + ms["four outputs"]) / ms["trafilatura"]
    print(f"Scoring takes {ratio:.2f} of one trafilatura pass, on {len(pages)} pages.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
