"""One page for each corpus, and the leaderboard that sums them up."""

import re
from collections.abc import Mapping
from pathlib import Path

import pithbench
from benchmarks.leaderboard import pages
from benchmarks.leaderboard.measure import (
    EVERYONE,
    LARGE_CORPORA,
    ORIGINAL,
    REAL_CORPORA,
    SMALL_CORPORA,
    corpus_runs,
)
from pithbench.report.compute.model import Row, Section
from pithbench.report.views.names import DEVELOPED_MARK
from pithbench.report.views.provenance import command_table
from pithbench.report.views.quality import TIED_MARK
from pithbench.tables import cells
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table

SLICED_BY = {"fixtures": "dressing", "wcxb": "type", "daniel": "language"}
PORT = "readability"
README_TABLE = re.compile(r"(?s)(?<=<!-- leaderboard -->\n).*(?=<!-- /leaderboard -->)")

INTRODUCTION = """\
`python -m benchmarks.leaderboard` rebuilds this folder. Each corpus's page has all metrics, plots,
versions, options, signatures, credits, and the commands that reproduce it. Every extractor runs on
[its own defaults](../docs/extractors.md); the small corpora have three repeats, the large ones one.
On the large corpora the extractors run in three separate groups, and their CPU times move with the
machine's load: take speed from `aeb`, where all run side by side. Much of `daniel` and
`trafilatura-eval` is not in English, and goose3 and newspaper4k are not told a page's language.

| Page | Holds |
|---|---|
| [aeb](aeb.md), [wcxb](wcxb.md), [trafilatura-eval](trafilatura-eval.md), [daniel](daniel.md) \
| Real pages; `wcxb` by page type, `daniel` by language |
| [fixtures](fixtures.md), [reported](reported.md) | Generated pages, and pages from bug reports |
| [probes](probes.md) | Which shapes of page trip which extractor |
| [history](history.md) | trafilatura from release to release |
| [ablation](ablation.md) | What each repair of `readability-plus` adds |
| [port-scaling](port-scaling.md) | The port on very large and deep pages |
| [block-labels](block-labels.md), [cost](cost.md) | Checks of the suite itself |
"""


def publish(runs: Path) -> None:
    sections = {}
    for corpus in (*SMALL_CORPORA, *LARGE_CORPORA):
        baselines = [pages.without_page_text(run) for run in corpus_runs(runs, corpus)]
        report = pithbench.summarize(*baselines, by=SLICED_BY.get(corpus))
        plots = report.write("svg", pages.plot_folder(corpus))
        pages.write_page(
            corpus, corpus, report.render("markdown"), "## Plots", pages.pictures(plots)
        )
        sections[corpus] = report.sections[0]
    real = {corpus: sections[corpus] for corpus in REAL_CORPORA}
    tables = [_leaderboard(real, intervals=True), _speed(real["aeb"]), _likeness(real)]
    machine = command_table(report).notes[0]
    pages.write_page("README", "Results", INTRODUCTION, machine, render(tables, "markdown"))

    readme = pages.CHECKOUT / "README.md"
    short = render([_leaderboard(real, intervals=False)], "markdown").partition("\n\n")[2]
    readme.write_text(README_TABLE.sub(lambda _: short, readme.read_text("utf-8")), "utf-8")


def _row(section: Section, spec: str) -> Row:
    return next(row for row in section.rows if row.spec == spec)


def _leaderboard(sections: Mapping[str, Section], intervals: bool) -> Table:
    aeb = sections["aeb"]
    rows: list[list[Cell]] = []
    for row in aeb.rows:
        scores = [_score(section, row.spec, intervals) for section in sections.values()]
        leak = row.figures["block-leak"]
        cost = cells.milliseconds(row.cpu.mean if row.cpu else None)
        shown_leak = cells.measure(leak) if intervals else leak.value
        failed = sum(_row(section, row.spec).failed for section in sections.values())
        rows.append([f"{row.spec} {row.handshake.version}", *scores, failed, shown_leak, cost])
    headings = [f"{name} {section.headline}" for name, section in sections.items()]
    pages_in_all = sum(len(section.pages) for section in sections.values())
    note = (
        f"{TIED_MARK} The best, or not told from it (paired test, Holm-corrected). "
        f"{DEVELOPED_MARK} Developed on this corpus: expect less on other pages. "
        f"A failed page, of {pages_in_all:,} in all, is scored as empty."
    )
    columns = ["extractor", *headings, "failed", "aeb block-leak", "aeb cpu-ms"]
    return Table("Leaderboard", columns, rows, [note])


def _score(section: Section, spec: str, intervals: bool) -> str:
    row = _row(section, spec)
    figure = row.figures[section.headline or ""]
    marks = TIED_MARK * row.tied_with_best + DEVELOPED_MARK * row.developed_here
    value, space, interval = str(cells.measure(figure)).partition(" ")
    return value + marks + (space + interval) * intervals


def _speed(aeb: Section) -> Table:
    times = {spec: cpu.mean for spec in EVERYONE if (cpu := _row(aeb, spec).cpu)}
    rows: list[list[Cell]] = [
        [spec, cells.milliseconds(ms), f"{ms / times[PORT]:.2f}"]
        for spec, ms in sorted(times.items(), key=lambda item: item[1])
    ]
    note = "Mean CPU time from HTML string to result, side by side in one run with three repeats."
    return Table("Speed on aeb", ["extractor", "cpu-ms", f"times {PORT}"], rows, [note])


def _likeness(sections: Mapping[str, Section]) -> Table:
    counts = {}
    for name, section in sections.items():
        pair = next(a for a in section.agreement if {a.first, a.second} == {PORT, ORIGINAL})
        finished = len(section.pages) - _row(section, ORIGINAL).failed
        same = pair.same_text_title_author or 0
        counts[name] = [len(section.pages), finished, pair.same_text, same]
    counts["all"] = [sum(column) for column in zip(*counts.values(), strict=True)]
    rows: list[list[Cell]] = [[name, *n, f"{n[3] / n[1]:.2%}"] for name, n in counts.items()]
    columns = ["corpus", "pages", f"{ORIGINAL} finished", "same text", "and title, byline", "share"]
    return Table("The port against Readability.js", columns, rows, ["Text: whitespace aside."])
