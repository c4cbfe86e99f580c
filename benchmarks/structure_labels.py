"""Check the derived gold structure against what is known by other means. Prints Markdown.

python benchmarks/structure_labels.py [--limit PAGES]    # needs wcxb
python benchmarks/structure_labels.py --read RUN         # 30 units that a run missed, to read

The second prints text of the pages, which must not be committed.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from statistics import mean

import typer

import pithbench
from pithbench.score import KINDS, Labels, label_page, score_output
from pithbench.score.source import read_source
from pithbench.score.structure.units import match
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_corpora import Page, open_corpus
from pithbench_readability.markdown.writer import page_to_markdown

TO_READ = 30


def derived(page: Page, html: str) -> Labels:
    return label_page(replace(page.gold, markdown=None), html, page.url, structure=True)


def against_exact_gold() -> Table:
    exact, found, both = Counter[str](), Counter[str](), Counter[str]()
    for page in open_corpus("structured").pages():
        html = page.read()
        true, guessed = label_page(page.gold, html, page.url, True).units, derived(page, html).units
        exact.update(unit.kind for unit in true)
        found.update(unit.kind for unit in guessed)
        both.update(true[index].kind for index in match(true, guessed)[0])
    rows: list[list[Cell]] = [[kind, exact[kind], found[kind], both[kind]] for kind in KINDS]
    return Table(
        "Derived units against the exact gold of structured",
        ["kind", "exact", "derived", "in both"],
        rows,
        ["The derived units come from the page and its gold text, without the gold Markdown."],
    )


def main_content(html: str, labels: Labels) -> str:
    """The page without the elements that hold only boilerplate. Rows and listings stay whole."""
    source = read_source(html)
    by_block = labels.judge.source_labels() if labels.judge else []
    whole = {node.mem_id for node in source.tree.css("td, th, table:has(th) *, pre, pre *")}
    whole |= {node.mem_id for node in source.tree.css(":has(pre, math, .math, .katex)")}
    for node in source.tree.css("body *"):
        start, stop = source.span(node)
        is_block = node.mem_id in source.ends and node.mem_id not in whole
        if is_block and set(by_block[start:stop]) - {None} == {"boilerplate"}:
            node.remove(recursive=False)
    return source.tree.html or ""


def converted_row(name: str, pages: Iterable[Page]) -> list[Cell]:
    shares: defaultdict[str, list[float]] = defaultdict(list)
    for page in pages:
        html = page.read()
        labels = derived(page, html)
        content = main_content(html, labels) if labels.units else ""
        counts = score_output(labels, page_to_markdown(content, page.url), markdown=True).counts
        for kind in counts.keys() & KINDS:
            shares[kind].append(counts[kind][0] / counts[kind][1])
    return [name, *(_mean_of(shares[kind]) for kind in KINDS)]


def _mean_of(shares: list[float]) -> Cell:
    return f"{mean(shares):.3f} ({len(shares):,})" if shares else None


def spread(corpus: str, limit: int | None) -> list[Page]:
    """About `limit` tuning pages from all over the corpus, which is sorted by type of page."""
    pages = [page for page in open_corpus(corpus).pages() if page.tags.get("split") != "kept-aside"]
    return pages[:: max(round(len(pages) / limit), 1) if limit else 1]


def main(limit: int | None = None, read: Path | None = None) -> None:
    if read:
        return print_missed(read)
    rows = [converted_row(name, spread(name, limit)) for name in ("wcxb", "structured")]
    converted = Table(
        "A page's own main content, through the shared converter",
        ["corpus", *KINDS],
        rows,
        ["Recall of the derived units: the mean over the pages that have the kind, in brackets."],
    )
    print(render([against_exact_gold(), converted], "markdown"))


def print_missed(path: Path) -> None:
    """A seeded draw, kind by kind in turn, of one unit for each page, kind and extractor."""
    run, rng = pithbench.load(path), random.Random(0)
    missed = defaultdict(list)
    for corpus in run.manifest.corpora:
        for extractor in run.manifest.extractors:
            for labels, score in zip(
                run.labels(corpus), run.scores(corpus, extractor), strict=True
            ):
                for fate in ("lost", "broken"):
                    for kind, indexes in score.get(f"{fate}_units", {}).items():
                        _, text, detail = labels["units"][rng.choice(indexes)]
                        where = f"{corpus.name}:{score['id']} {extractor.spec}"
                        missed[kind].append(f"{where} {kind} {fate} {detail} {text[:200]!r}")
    for kind in missed.values():
        print(*rng.sample(kind, min(len(kind), TO_READ // len(missed))), sep="\n")


if __name__ == "__main__":
    typer.run(main)
