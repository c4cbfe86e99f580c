"""The leaderboard's run, and the pages made from it: results/README.md and the README's table."""

import re
from pathlib import Path

import pithbench
from benchmarks.leaderboard.contest import FOR_MARKDOWN, named
from benchmarks.leaderboard.job import CHECKOUT, PUBLISHED, RESULTS, Job
from benchmarks.leaderboard.plot import draw
from pithbench.leaderboard import export
from pithbench.leaderboard.board import Board
from pithbench.leaderboard.joining import CORPORA, REFERENCE, SETTINGS, join
from pithbench.leaderboard.published import open_published, publish
from pithbench.report.views import provenance
from pithbench.report.views.figures import ORIGIN, cell
from pithbench.score import KINDS, METRICS
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table

README_TABLE = re.compile(r"(?s)(?<=<!-- leaderboard -->\n).*(?=<!-- /leaderboard -->)")
INTRODUCTION = Path(__file__).with_name("introduction.md")
METADATA = [name for name, metric in METRICS.items() if metric.field]
WITH_METADATA = ("wcxb", "fundus")


def measure(job: Job) -> None:
    specs = named(dict.fromkeys([*job.chosen(FOR_MARKDOWN), REFERENCE]))
    publish(job.measure("leaderboard", CORPORA, specs, metrics=METADATA, **SETTINGS), job.archive)


def write(job: Job) -> None:
    """Nothing runs here: every figure comes from the published results."""
    archive = job.archive if job.archive.exists() else PUBLISHED
    board = join(archive=archive)
    headline = render([export.headline_table(board)], "markdown").partition("\n\n")[2]
    tables = [export.detail_table(board), _kinds(board), _metadata(board), *_set_up(archive)]
    picture = job.pictures([draw(board, job.plot_folder("leaderboard") / "quality-cost.svg")])
    parts = [headline, picture, INTRODUCTION.read_text("utf-8"), render(tables, "markdown")]
    job.write_page("README", "The leaderboard", *parts)
    readme = README_TABLE.sub(lambda _: headline, (CHECKOUT / "README.md").read_text("utf-8"))
    target = CHECKOUT / "README.md" if job.results == RESULTS else job.results / "project.md"
    target.write_text(readme, "utf-8")


def _kinds(board: Board) -> Table:
    metrics = ["word-precision", "word-recall", *(f"{k}-recall" for k in KINDS if k != "formula")]
    rows: list[list[Cell]] = [
        [export.label(r), *(r.entry.value(m, CORPORA) for m in metrics)] for r in board.rows
    ]
    note = "Each is the mean of the corpora whose gold has that kind."
    return Table("What is kept", ["extractor", *metrics], rows, [note])


def _metadata(board: Board) -> Table:
    pairs = [(corpus, metric) for corpus in WITH_METADATA for metric in METADATA]
    rows = [
        [export.label(row), *(row.entry.value(m, [c]) or None for c, m in pairs)]
        for row in board.rows
    ]
    columns = ["extractor", *(f"{corpus} {METRICS[metric].field}" for corpus, metric in pairs)]
    note = "The share of pages on which it is right. A dash: the extractor gives none."
    return Table("Title, author and date", columns, rows, [note])


def _set_up(archive: Path) -> list[Table]:
    with open_published(archive) as published:
        sections = pithbench.summarize(published).sections
        machine = "Measured on {system} {cpu} with {cores} cores.".format(
            **published.manifest.machine
        )
    rows: list[list[Cell]] = [
        [row.label, provenance.version(row), provenance.options(row), cell(row, ORIGIN)]
        for row in sorted(sections[0].rows, key=lambda row: row.label)
    ]
    corpora: list[list[Cell]] = [
        [s.corpus.name, len(s.pages), s.sample.sites, s.corpus.fingerprint, provenance.credit(s)]
        for s in sections
    ]
    return [
        Table("What each row ran", ["extractor", "version", "options", ORIGIN], rows, [machine]),
        Table("The corpora", ["corpus", "pages", "sites", "fingerprint", "credit"], corpora),
    ]
