"""How small `pithbench shrink` makes large real pages, and how fast.

    python benchmarks/shrink_pages.py [CORPUS] [SPEC] [STRIDE]

For each page of 100 KB or more, it shrinks the longest block that the extractor leaks and the
longest that it loses. For the port, `explain` says whether the same rule decides on both pages.
A STRIDE of 4 takes every fourth such page.
"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import islice
from statistics import median

from pithbench.score import label_page, score_output
from pithbench.score.text import letters_of
from pithbench.shrink.cause import port_rules
from pithbench.shrink.session import Shrunk, shrink
from pithbench_adapters import Worker, prepare
from pithbench_corpora import Page, open_corpus

MIN_PAGE_BYTES = 100_000
GOAL_BYTES = 5_000


def faults(page: Page, html: str, output: str) -> Iterator[tuple[str, str]]:
    """Blocks that `shrink` too takes as leaked or lost: it wants a text whole."""
    labels = label_page(page.gold, html)
    score = score_output(labels, output)
    kept = letters_of(output)
    texts = {block.id: block.text for block in labels.blocks}
    leaked = [texts[each] for each in score.leaked if letters_of(texts[each]) in kept]
    lost = [texts[each] for each in score.lost if letters_of(texts[each]) not in kept]
    for kind, found in (("leaks", leaked), ("loses", lost)):
        if found:
            yield kind, max(found, key=len)


def main(corpus: str = "aeb", spec: str = "readability", stride: str = "1") -> None:
    same_rule: dict[str, list[bool]] = {"leaks": [], "loses": []}
    results: dict[str, list[Shrunk]] = {"leaks": [], "loses": []}
    with Worker(prepare(spec)) as worker:
        large = (p for p in open_corpus(corpus).pages() if len(p.read().encode()) >= MIN_PAGE_BYTES)
        for page in islice(large, 0, None, int(stride)):
            html = page.read()
            for kind, text in faults(page, html, worker.extract(html, page.url).text):
                leaks, loses = (text, None) if kind == "leaks" else (None, text)
                small = shrink(html, [spec], url=page.url, leaks=leaks, loses=loses, budget_s=600)
                results[kind].append(small)
                rules = partial(port_rules, [spec], letters_of(text), None)
                if any(was := rules(html)):
                    same_rule[kind].append(rules(small.html) == was)
    for kind, shrunk in results.items():
        sizes = [len(each.html.encode()) for each in shrunk if each.confirmed]
        seconds = [each.seconds for each in shrunk]
        if sizes:
            print(
                f"--{kind}: {sum(size < GOAL_BYTES for size in sizes)} of {len(shrunk)} pages "
                f"under {GOAL_BYTES:,} bytes; median {median(sizes):,.0f}, most {max(sizes):,}; "
                f"median {median(seconds):.1f} s, most {max(seconds):.1f} s; "
                f"the same rule on {sum(same_rule[kind])} of {len(same_rule[kind])}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
