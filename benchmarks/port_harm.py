"""List the public pages on which readability-plus scores over 0.1 below readability.

    python -m benchmarks.port_harm [--pages N] [CORPUS…]

A page's score is the F1 of its corpus's headline metric. The kept-aside pages of wcxb are counted
but not named, so that the list can guide work on the repairs.
"""

import argparse
from collections.abc import Callable

from pithbench.score.aggregates import page_f1
from pithbench.score.overlap import Bag, overlap, shingle_bag, snippet_counts, wcxb_bag, word_bag
from pithbench.score.text import tokens
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_corpora import Page, open_corpus
from pithbench_readability import parse

MARGIN = 0.1
CORPORA = ("aeb", "wcxb", "trafilatura-eval", "daniel")
BAGS: dict[str, Callable[[str], Bag]] = {"aeb": shingle_bag, "wcxb": wcxb_bag}


def score(corpus: str, page: Page, html: str, repairs: str | None) -> float:
    article = parse(html, page.url, repairs=repairs)
    text = article.text_content if article else ""
    if page.gold.text is None:
        return page_f1(snippet_counts(page.gold, text))[0]
    bag = BAGS.get(corpus, lambda text: word_bag(tokens(text)))
    return page_f1(overlap(bag(page.gold.text), bag(text)))[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("corpora", nargs="*", default=CORPORA)
    parser.add_argument("--pages", type=int, help="take only the first of each corpus")
    options = parser.parse_args()
    totals: list[list[Cell]] = []
    listed: list[list[Cell]] = []
    for corpus in options.corpora:
        pages = list(open_corpus(corpus).pages())[: options.pages]
        worse = better = 0
        for page in pages:
            html = page.read()
            plain, plus = (score(corpus, page, html, repairs) for repairs in (None, "all"))
            worse += plus < plain - MARGIN
            better += plus > plain + MARGIN
            if plus < plain - MARGIN and page.tags.get("split") != "kept-aside":
                listed.append([corpus, page.id, plain, plus])
        totals.append([corpus, len(pages), worse, better])
    counts = ["corpus", "pages", f"over {MARGIN} worse", f"over {MARGIN} better"]
    scores = ["corpus", "page", "readability", "readability-plus"]
    note = "Kept-aside pages are counted above, but not listed."
    tables = [
        Table("readability-plus against readability, page by page", counts, totals, []),
        Table("The pages that the repairs make worse", scores, listed, [note]),
    ]
    print(render(tables, "markdown"))


if __name__ == "__main__":
    main()
