"""Check the derived block labels against what is known by other means. Prints Markdown.

python benchmarks/block_labels.py
"""

import random
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from itertools import islice

import typer

from pithbench.score import Labels, label_page, score_output, tokens
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_corpora import Page, open_corpus

REAL_CORPORA = ["aeb", "wcxb", "daniel"]
SEPARATORS = {"one block a line": "\n", "run together": ""}
# The chance that a simulated extractor keeps a block.
KEEP_CHANCE = {"article": 0.9, "boilerplate": 0.1, "undecided": 0.0}

Tallies = Mapping[str, Counter[str]]
# By whether a block was made a fault, and whether the scorer found one.
Outcomes = Mapping[str, Counter[tuple[bool, bool]]]


def spaced(text: str) -> str:
    return f" {' '.join(tokens(text))} "


def agreement(labels: Set[str], wanted: str) -> str:
    """How the labels of the blocks that hold some text compare with the label it should have."""
    if not labels:
        return "absent"
    if len(labels) > 1 or labels == {"undecided"}:
        return "undecided"
    return "agree" if labels == {wanted} else "disagree"


def check_snippets(labels: Labels, tally: Tallies) -> None:
    blocks = [(spaced(block.text), block.label) for block in labels.blocks]
    gold = labels.gold
    for wanted, snippets in ("article", gold.with_snippets), ("boilerplate", gold.without_snippets):
        for snippet in map(spaced, snippets):
            holders = {label for text, label in blocks if snippet in text}
            tally[wanted][agreement(holders, wanted)] += 1


def check_sentinels(page: Page, tally: Tallies) -> None:
    derived = label_page(replace(page.gold, blocks=()), page.read())
    for exact in page.gold.blocks:
        holders = {block.label for block in derived.blocks if exact.prefix in block.text.lower()}
        tally[exact.label][agreement(holders, exact.label)] += 1


def check_gold(labels: Labels, tally: Counter[str]) -> None:
    counts = score_output(labels, labels.gold.text or "").counts
    names = ["kept", "article", "leaked", "boilerplate", "unjudged", "words"]
    tally.update(
        dict(zip(names, map(int, counts["block"] + counts["unjudged"]), strict=True)), pages=1
    )


def check_simulated(labels: Labels, rng: random.Random, tallies: Outcomes) -> None:
    """Score an output made of known blocks. Those whose text the page repeats are left out."""
    page = "|".join(spaced(block.text) for block in labels.blocks)
    chosen = [block for block in labels.blocks if rng.random() < KEEP_CHANCE[block.label]]
    ids = {block.id for block in chosen}
    distinct = [
        block
        for block in labels.blocks
        if block.label != "undecided" and page.count(spaced(block.text)) == 1
    ]
    for name, separator in SEPARATORS.items():
        text = separator.join(line for block in chosen for line in block.text.split("\n"))
        score = score_output(labels, text)
        faults = {*score.leaked, *score.lost}
        for block in distinct:
            fault = (block.id in ids) == (block.label == "boilerplate")
            tallies[name][fault, block.id in faults] += 1


def agreement_row(name: str, tally: Counter[str]) -> list[Cell]:
    decided = tally["agree"] + tally["disagree"]
    counts = [tally.total(), tally["absent"], tally["undecided"], decided, tally["agree"]]
    return [name, *counts, f"{tally['agree'] / decided:.2%}"]


def agreement_table(title: str, tally: Tallies, names: Sequence[str], note: str) -> Table:
    rows = [agreement_row(name, counts) for name, counts in zip(names, tally.values(), strict=True)]
    rows.append(agreement_row("all", sum(tally.values(), Counter())))
    columns = ["", "total", "in no block", "undecided", "decided", "agree", "agreement"]
    return Table(title, columns, rows, notes=[note])


def share(count: int, total: int) -> str:
    return f"{count:,} of {total:,} ({count / total:.2%})"


def main(limit: int | None = None) -> None:
    """--limit takes only the first pages of each corpus."""
    snippets: Tallies = {"article": Counter(), "boilerplate": Counter()}
    sentinels: Tallies = {"article": Counter(), "boilerplate": Counter()}
    gold_rows: list[list[Cell]] = []
    simulated_rows = []
    for page in open_corpus("fixtures").pages():
        check_sentinels(page, sentinels)
    for name in REAL_CORPORA:
        gold: Counter[str] = Counter()
        simulated: Outcomes = {separator: Counter() for separator in SEPARATORS}
        rng = random.Random(0)
        for page in islice(open_corpus(name).pages(), limit):
            if page.gold.text:
                labels = label_page(page.gold, page.read())
                check_snippets(labels, snippets)
                check_gold(labels, gold)
                check_simulated(labels, rng, simulated)
        pairs = [("kept", "article"), ("leaked", "boilerplate"), ("unjudged", "words")]
        gold_rows.append([name, gold["pages"], *(share(gold[a], gold[b]) for a, b in pairs)])
        for separator, seen in simulated.items():
            rates = [
                share(seen[fault, True], seen[fault, True] + seen[fault, False])
                for fault in (True, False)
            ]
            simulated_rows.append([name, separator, *rates])

    tables = [
        agreement_table(
            "Derived labels against the snippets of wcxb",
            snippets,
            ["with", "without"],
            "A snippet is decided if all blocks that hold it are article, or all are boilerplate.",
        ),
        agreement_table(
            "Derived labels against the exact labels of the fixtures",
            sentinels,
            ["article", "boilerplate"],
            "The derived labels come from the gold text alone, without the prefixes.",
        ),
        Table(
            "The gold as a prediction",
            ["corpus", "pages", "block-recall", "block-leak", "unjudged-words"],
            gold_rows,
            notes=["Pages with empty gold are left out of every table."],
        ),
        Table(
            "Outputs made of known blocks",
            ["corpus", "output", "leaks and losses found", "sound blocks blamed"],
            simulated_rows,
            notes=[
                "Each output drops a random tenth of the article's blocks and takes a tenth of the "
                "boilerplate. Blocks whose text the page repeats are not counted."
            ],
        ),
    ]
    print(render(tables, "markdown"))


if __name__ == "__main__":
    typer.run(main)
