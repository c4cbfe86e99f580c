"""results/README.md and the README's table, which sum up the contests."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.leaderboard import pages
from benchmarks.leaderboard.contest import (
    HEADLINE,
    LEARNED,
    METADATA,
    ORIGINAL,
    PORT,
    REAL,
    SAMPLE,
    STRUCTURED,
)
from benchmarks.leaderboard.corpora import stored_report
from pithbench.report.compute.model import STRUCTURE, Row, Section
from pithbench.report.views import answer, figures, names
from pithbench.report.views.resampling import extent
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table, cell_text

README_TABLE = re.compile(r"(?s)(?<=<!-- leaderboard -->\n).*(?=<!-- /leaderboard -->)")
INTRODUCTION = Path(__file__).with_name("introduction.md")
HEADLINE_COLUMNS = ["word-f1", STRUCTURE, "block-leak", "cpu-ms"]
KINDS = [f"{kind}-recall" for kind in ("code", "table", "heading", "list", "link", "formula")]


def publish(runs: Path) -> None:
    contests = (HEADLINE, STRUCTURED, *REAL, SAMPLE)
    found = {contest.name: stored_report(contest, runs).sections[0] for contest in contests}
    headline, structured = found[HEADLINE.name], found[STRUCTURED.name]
    text = {contest.name: found[contest.name] for contest in (*REAL, SAMPLE)}
    tables = [
        replace(answer.table(headline), title="The answer"),
        _table("Markdown on the kept-aside pages", headline, HEADLINE_COLUMNS, intervals=True),
        _table("Structure kept on those pages", headline, [*KINDS[:-1], figures.ORIGIN]),
        _table("Structure kept on structured", structured, [STRUCTURE, *KINDS], STRUCTURE),
        _table("Tokens a kept-aside page, by GPT-2", headline, ["tokens", "boilerplate-tokens"]),
        _across(text),
        *(_table(f"Metadata on {n}", found[n], METADATA) for n in ("wcxb", "trafilatura-eval")),
        _likeness(text),
    ]
    pages.write_page("README", "Results", INTRODUCTION.read_text(), render(tables, "markdown"))

    readme = pages.CHECKOUT / "README.md"
    short = render([_table("", headline, HEADLINE_COLUMNS)], "markdown").partition("\n\n")[2]
    readme.write_text(README_TABLE.sub(lambda _: short, readme.read_text("utf-8")), "utf-8")


def _name(row: Row) -> str:
    """The folder of pith's folds is no part of its name."""
    return LEARNED if row.name == LEARNED else row.spec


def _cell(section: Section, row: Row, column: str, intervals: bool) -> Cell:
    shown = figures.cell(row, column, counts=False)
    if column not in row.figures:
        return shown
    ranking = section.rankings.get(column)
    value, space, interval = cell_text(shown).partition(" ")
    tied = names.standing_mark(ranking, row.label)
    return value + tied + (space + interval) * intervals


def _table(
    title: str,
    section: Section,
    columns: Sequence[str],
    order: str | None = None,
    intervals: bool = False,
) -> Table:
    rows = [row for row in section.rows if columns[0] in row.figures]
    if columns[0] in METADATA:
        rows = [row for row in rows if "metadata" in row.handshake.extras]
    if order:
        rows.sort(key=lambda row: -row.figures[order].value)
    lines = [
        [_name(row) + names.marks(row), *(_cell(section, row, c, intervals) for c in columns)]
        for row in rows
    ]
    notes = names.standing_note(*map(section.rankings.get, columns))
    notes += [*names.developed_note(rows), f"On {extent(section.sample)}."]
    return Table(title, ["extractor", *columns], lines, [" ".join(notes)])


def _across(sections: Mapping[str, Section]) -> Table:
    by_name = [{_name(row): row for row in section.rows} for section in sections.values()]
    lines: list[list[Cell]] = []
    for name in by_name[0]:
        own = [(s, rows.get(name)) for s, rows in zip(sections.values(), by_name, strict=True)]
        scores = [
            f"{_cell(s, row, s.headline or '', False)}{names.marks(row)}" if row else None
            for s, row in own
        ]
        lines.append([name, *scores, sum(row.failed for _, row in own if row)])
    headings = [f"{name} {section.headline}" for name, section in sections.items()]
    rows = [row for section in sections.values() for row in section.rows]
    notes = [
        *names.standing_note(*(s.ranking for s in sections.values())),
        *names.developed_note(rows),
        "A failed page is scored as empty.",
    ]
    return Table("Plain text", ["extractor", *headings, "failed"], lines, [" ".join(notes)])


def _likeness(sections: Mapping[str, Section]) -> Table:
    rows: list[list[Cell]] = []
    for name, section in sections.items():
        for pair in section.agreement:
            if {pair.first, pair.second} == {PORT, ORIGINAL}:
                size = len(section.pages)
                rows.append([name, size, pair.pages, pair.same_text, pair.same_text_title_author])
    columns = ["corpus", "pages", "both finished", "same text", "and title, byline"]
    note = (
        f"Text: whitespace aside. On aeb, {ORIGINAL} scores under the port only because jsdom "
        "throws on the style sheet of one page, f5c90a6d."
    )
    return Table("The port against Readability.js", columns, rows, [note])
