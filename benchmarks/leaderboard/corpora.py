"""results/corpora.md: the corpora that are not part of the leaderboard."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pithbench
from benchmarks.leaderboard.contest import FOR_MARKDOWN, FOR_TEXT, ORIGINAL, PORT, SLOW, named
from benchmarks.leaderboard.job import Job, made_by
from pithbench.report.compute.model import Section
from pithbench.report.compute.ranking import best_first
from pithbench.report.views.figures import figure_table, present
from pithbench.report.views.provenance import credit
from pithbench.report.views.resampling import extent
from pithbench.tables.render import render
from pithbench.tables.table import Table

INTRODUCTION = """These tables flatter our extractors. `readability-plus` was developed on all of
these corpora, and `pith` builds on its choice, also where it has no †. The Markdown writer that
converts other extractors' HTML was developed on our own pages.

Under each table is the command that makes one of its rows. Put any [SPEC](../docs/extractors.md)
after `-e`; `pithbench report` then shows every other metric."""
_WORDS = ("word-f1", "word-precision", "word-recall")
_SNIPPETS = ("snippet-f1", "snippet-precision", "snippet-recall")
_KINDS = tuple(f"{kind}-recall" for kind in ("code", "table", "list", "formula"))


@dataclass(frozen=True)
class Contest:
    """`shown` names the columns of each corpus's table. `options` are those of `run`."""

    name: str
    shown: Mapping[str, tuple[str, ...]]
    specs: list[str]
    options: Mapping[str, Any] = field(default_factory=dict)


CONTESTS = [
    Contest(
        "aeb",
        {"aeb": ("shingle-f1", "shingle-precision", "shingle-recall", "block-leak")},
        [spec for spec in FOR_TEXT if spec == ORIGINAL or spec not in SLOW],
    ),
    Contest(
        "samples",
        {"daniel": _WORDS, "trafilatura-eval": _SNIPPETS},
        [spec for spec in FOR_TEXT if spec not in SLOW],
        {"sample": 200},
    ),
    Contest(
        "own-markdown",
        {
            "structured": ("word-f1", "structure-f1", *_KINDS),
            **dict.fromkeys(("reported", "reported-2", "reported-3"), _SNIPPETS),
        },
        FOR_MARKDOWN,
        {"output": "markdown"},
    ),
    Contest(
        "fixtures",
        {"fixtures": ("block-recall", "block-leak:stress", "block-leak:realistic", "determinism")},
        FOR_TEXT,
        {"repeat": 3},
    ),
]


def publish(job: Job) -> None:
    tables = []
    for contest in CONTESTS:
        specs = named(job.chosen(contest.specs))
        run = job.measure(contest.name, list(contest.shown), specs, **contest.options)
        tables += [_table(contest, section) for section in pithbench.summarize(run).sections]
    job.write_page(
        "corpora", "Other corpora", INTRODUCTION, made_by("corpora"), render(tables, "markdown")
    )


def _table(contest: Contest, section: Section) -> Table:
    name, options = section.corpus.name, contest.options
    columns = [*present(section, contest.shown[name]), "failed"]
    notes = [f"On {extent(section.sample)}. {credit(section)}"]
    for pair in section.agreement:
        if {pair.first, pair.second} == {PORT, ORIGINAL} and "output" not in options:
            notes.append(
                f"{PORT} and {ORIGINAL} both finished {pair.pages} pages, and gave the same text, "
                f"whitespace aside, on {pair.same_text}."
            )
    ranking = section.rankings.get(columns[0])
    section = replace(section, rows=best_first(section.rows, columns[0]))
    table = figure_table(
        section, "", options.get("output", "text"), columns, notes, ranking=ranking
    )
    flags = [word for key, value in options.items() for word in (f"--{key}", str(value))]
    command = shlex.join(["pithbench", "run", name, *flags, "-e", "trafilatura"])
    return Table(table.title, table.columns, table.rows, table.notes, command)
