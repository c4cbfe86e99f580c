"""Does answer-recall measure what it says, and which metrics predict it?

python -m benchmarks.retrieval [--runs DIR]

The questions are model-labelled. Each was written from one sentence of the gold of wcxb's tuning
part, drawn at random; that sentence is its answer, and is stored as a position in the gold.
"""

import json
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from scipy.stats import spearmanr

import pithbench
from benchmarks.leaderboard.contest import named
from benchmarks.leaderboard.job import Job
from pithbench import tags
from pithbench.report.views.choice import chosen_tables
from pithbench.score import METRICS
from pithbench.storage.files import Json, json_line
from pithbench.storage.writing import write_output
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_corpora import Page, open_corpus

QUESTIONS = Path(__file__).with_name("data") / "wcxb-questions.jsonl"
# The pages without a question are there for the search to be misled by.
CHOSEN = {"split": ["tuning"], "type": ["documentation", "article"]}
EXTRACTORS = [
    "readability",
    "readability-plus",
    "trafilatura",
    "trafilatura,favor_precision=true",
    "readability-lxml",
    "resiliparse",
    "turbohtml",
    "justext",
    "boilerpy3",
    "all-text",
]
PREDICTORS = ["word-recall", "word-f1", "block-leak"]
SHOWN = ["answer-recall", "retrieved-leak", *PREDICTORS]
RESAMPLES = 2000


def controls(pages: Sequence[Page], questions: Sequence[Json]) -> dict[str, Callable[[Page], str]]:
    """Outputs made from the gold, whose right score is known."""
    words = " ".join(page.gold.text or "" for page in pages).split()

    def gold(page: Page) -> str:
        return page.gold.text or ""

    def without_answers(page: Page) -> str:
        text = gold(page)
        for own in (question for question in questions if question["page"] == page.id):
            text = text.replace(gold(page)[own["start"] : own["end"]], " ")
        return text

    def padded(page: Page) -> str:
        return gold(page) + "\n" + " ".join(random.Random(page.id).choices(words, k=1000))

    return {
        "gold": gold,
        "gold-without-answers": without_answers,
        "gold-three-times": lambda page: "\n".join([gold(page)] * 3),
        "gold-and-padding": padded,
    }


def scores(rows: Sequence[Json], title: str) -> Table:
    lines: list[list[Cell]] = [
        [row["label"], *(row["metrics"][name]["value"] for name in SHOWN)]
        for row in sorted(rows, key=lambda row: -row["metrics"]["answer-recall"]["value"])
    ]
    return Table(title, ["output", *SHOWN], lines)


def prediction(run: pithbench.Run) -> Table:
    """Rank correlation over the extractors, with an interval from resampling the pages."""
    corpus = run.manifest.corpora[0]
    counts = [
        [score["counts"] for score in run.scores(corpus, extractor)]
        for extractor in run.manifest.extractors
        if extractor.spec in EXTRACTORS
    ]
    draws = np.random.default_rng(0).multinomial(
        corpus.pages, np.full(corpus.pages, 1 / corpus.pages), RESAMPLES
    )
    weights = np.vstack([np.ones(corpus.pages), draws])

    def values(name: str) -> Any:
        metric = METRICS[name]
        terms = [
            [metric.terms(c[metric.family]) if metric.family in c else (0, 0) for c in own]
            for own in counts
        ]
        return metric.value(np.einsum("rp,ept->ret", weights, np.array(terms, float)))

    recall, lines = values("answer-recall"), list[list[Cell]]()
    for name in PREDICTORS:
        found = [spearmanr(a, b).statistic for a, b in zip(recall, values(name), strict=True)]
        low, high = np.percentile(found[1:], [2.5, 97.5])
        lines.append([name, f"{found[0]:.2f}", f"{low:.2f} to {high:.2f}"])
    return Table("Rank correlation with answer-recall", ["metric", "rho", "95% interval"], lines)


def main(
    folder: Annotated[Path, typer.Option("--runs")] = Path("runs/retrieval"),
    trial: Annotated[int | None, typer.Option("--pages", help="With three extractors.")] = None,
) -> None:
    questions = [json.loads(line) for line in QUESTIONS.read_text("utf-8").splitlines()]
    asked = {question["page"] for question in questions}
    pages = [page for page in open_corpus("wcxb").pages() if tags.matches(page.tags, CHOSEN)]
    gold = {page.id: page.gold.text or "" for page in pages if page.id in asked}
    queries = [
        {"question": each["question"], "answer": gold[each["page"]][each["start"] : each["end"]]}
        for each in questions
    ]
    made = {}
    for name, text_of in controls(pages, questions).items():
        lines = (json_line({"id": page.id, "text": text_of(page)}) for page in pages)
        made[f"saved:{write_output(folder / f'{name}.jsonl', lines)}"] = name
    run = Job(folder).measure(
        "run",
        ["wcxb"],
        named(EXTRACTORS[: 3 if trial else None]) | made,
        where=CHOSEN | ({"id": sorted(asked)[:trial]} if trial else {}),
        queries=write_output(folder / "queries.jsonl", map(json_line, queries)),
    )
    report = pithbench.summarize(run)
    tables = [
        scores([row for row in report.rows if row["extractor"] in made], "Controls"),
        scores([row for row in report.rows if row["extractor"] not in made], "Extractors"),
        prediction(run),
        *chosen_tables(report, ["answers"], []),
    ]
    print(
        f"{len(queries)} model-labelled questions on {len(asked)} of {len(pages)} tuning pages of "
        "wcxb, on which readability-plus was developed. The controls are made from the gold. One "
        "without its answers still finds those that another page has too.\n"
    )
    print(render(tables, "markdown"))


if __name__ == "__main__":
    typer.run(main)
