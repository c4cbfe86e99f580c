"""Exports with an entry for each page: scores, and predictions for other scorers."""

import json
from collections.abc import Iterator

import numpy as np

from pithbench.errors import InputError
from pithbench.report.compute.columns import CLOCKS, Column
from pithbench.report.compute.model import Findings, Row, Section
from pithbench.report.compute.rows import defined
from pithbench.runs.plan.selection import slug
from pithbench.score import METRICS
from pithbench.tables.render import csv_lines
from pithbench.tables.table import Cell

_ROW_FIELDS = ("output", "markdown_from", "developed_on_page", "cross_validated", "drafted_gold")


def page_scores_csv(report: Findings) -> Iterator[str]:
    """The lines of a CSV file with one row for each extractor and page."""
    metrics = [name for name in METRICS if any(name in s.signatures for s in report.corpora)]
    tags = sorted(
        {tag for section in report.corpora for page in section.pages for tag in page["tags"]}
    )
    head = ["corpus", "extractor", "version", "page", "status", "words", "deterministic", "cpu-ms"]
    head += [*metrics, "disagreement", *(f"tag:{tag}" for tag in tags)]
    yield csv_lines([[*head, "wall-ms", *_ROW_FIELDS]])
    for section in report.corpora:
        for row in section.rows:
            yield csv_lines(_page_rows(section, row, metrics, tags))


def _page_rows(
    section: Section, row: Row, metrics: list[str], tags: list[str]
) -> Iterator[list[Cell]]:
    column = row.column
    status, words = column.status, column.words
    cpu_ms, wall_ms = map(column.cost, CLOCKS)
    scores = [column.page_scores(name, undefined=np.nan) for name in metrics]
    for page, at, dispute in zip(
        section.pages, section.positions, section.disagreement, strict=True
    ):
        yield [
            section.corpus.name,
            row.label,
            row.handshake.version,
            page["id"],
            str(status[at]),
            int(words[at]),
            int(column.stable[at]) if column.repeated[at] else None,
            *(defined(values[at]) for values in (cpu_ms, *scores)),
            defined(dispute),
            *(page["tags"].get(tag) for tag in tags),
            defined(wall_ms[at]),
            column.output,
            row.handshake.markdown_from,
            *map(int, (column.seen[at], row.cross_validated, row.drafted_gold)),
        ]


def predictions(report: Findings, layout: str) -> Iterator[tuple[str, Iterator[str]]]:
    """One JSON file for each corpus and extractor, as the `aeb` or the `wcxb` scorer reads it."""
    if lacking := [run.path for run in report.runs if not run.has_outputs]:
        raise InputError(f"{lacking[0]} holds no outputs; export from the run, not its baseline")
    taken: set[str] = set()
    for section in report.corpora:
        ids = {page["id"] for page in section.pages}
        for row in section.rows:
            name = slug(f"{section.corpus.name}.{row.label}", taken)
            yield f"{name}.json", _prediction_lines(row.column, ids, layout)


def _prediction_lines(column: Column, ids: set[str], layout: str) -> Iterator[str]:
    opening = "{"
    for reply in column.run.outputs(column.corpus, column.extractor):
        if reply["id"] in ids:
            value = {"articleBody": reply["text"]} if layout == "aeb" else reply["text"]
            yield f"{opening}\n{json.dumps(reply['id'])}: {json.dumps(value)}"
            opening = ","
    yield "\n}\n"
