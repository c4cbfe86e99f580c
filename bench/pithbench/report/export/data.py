"""A report as a document, or as data for other programs."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

from pithbench.report.compute.model import Findings, Row, Section
from pithbench.report.compute.rows import LEAK_METRICS, metric_of
from pithbench.report.views import provenance
from pithbench.report.views.agreement import most_disputed
from pithbench.report.views.outline import report_tables
from pithbench.runs.files import Json
from pithbench.tables.render import render_result
from pithbench.tables.table import Cell

DISPUTED_PAGES = 100

_ROW_FIELDS = ("corpus", "extractor", "version", "pages", "failed", "empty")
_FIGURE_FIELDS = ("value", "low", "high", "count", "total", "signature")


def render_report(report: Findings, format: str) -> str:
    tables = partial(report_tables, report, full=format != "text")
    return render_result(format, tables, partial(_document, report), partial(_figure_lines, report))


def json_rows(report: Findings) -> list[Json]:
    return [_row(section, row) for section in report.sections for row in section.rows]


def _document(report: Findings) -> Json:
    runs = [run.manifest for run in report.runs]
    return {
        "rows": json_rows(report),
        "sections": [_section(section) for section in report.sections],
        "runs": [
            {"pithbench": run.pithbench, "machine": run.machine, "settings": asdict(run.settings)}
            for run in runs
        ],
        "command": report.command,
    }


def _scope(section: Section) -> Json:
    return {"corpus": section.corpus.name, "slice": section.slice and dict([section.slice])}


def _section(section: Section) -> Json:
    return _scope(section) | {
        "pages": len(section.pages),
        "gold_pages": section.gold_pages,
        "headline": section.headline,
        "fingerprint": section.corpus.fingerprint,
        "credit": section.corpus.credit,
        "licence": section.corpus.licence,
        "skipped": section.corpus.skipped,
        "verdict": section.verdict,
        "tests": [asdict(test) for test in section.tests],
        "agreement": [asdict(pair) for pair in section.agreement],
        "disputed": [
            {"page": page, "disagreement": value}
            for page, value in most_disputed(section)[:DISPUTED_PAGES]
        ],
    }


def _row(section: Section, row: Row) -> Json:
    return _scope(section) | {
        "extractor": row.spec,
        "label": row.label,
        "version": row.handshake.version,
        "pages": row.pages,
        "failed": row.failed,
        "empty": row.empty,
        "metrics": _metrics(section, row),
        "rank": row.rank,
        "tied_with_best": row.tied_with_best,
        "developed_on_corpus": row.developed_here,
        "options": row.handshake.options,
        "runtime": row.handshake.runtime,
        "parser": row.handshake.parser,
        "failures": row.failures,
        "median_words": row.median_words,
        "startup_ms": row.column.extractor.startup_ms,
        "leaks_by_place": row.leaks_by_place,
        "losses_by_place": row.losses_by_place,
        "leaked_blocks": [{"page": page, "block": block} for page, block in row.leaked_blocks],
        "lost_blocks": [{"page": page, "block": block} for page, block in row.lost_blocks],
    }


def _metrics(section: Section, row: Row) -> Json:
    metrics = {
        key: {name: value for name, value in asdict(figure).items() if value is not None}
        for key, figure in row.figures.items()
    }
    for name in filter(metrics.__contains__, LEAK_METRICS):
        kinds = (kind for kind in ("stress", "realistic") if f"{name}:{kind}" in metrics)
        metrics[name]["kind"] = next(kinds, "real")
    if row.cpu:
        metrics["cpu-ms"] = {"value": row.cpu.mean, "median": row.cpu.median, "p95": row.cpu.p95}
    return {
        key: figure | {"signature": section.signatures[metric_of(key)]}
        for key, figure in metrics.items()
    }


def _figure_lines(report: Findings) -> Iterator[list[Cell]]:
    """One figure a line, each with all that a citation needs."""
    extra = ("slice", "rank", "developed_on_corpus", "options", "credit", "command")
    yield [*_ROW_FIELDS, "metric", *_FIGURE_FIELDS, *extra]
    command = report.command.replace("\n", " && ")
    for section in report.sections:
        for row in section.rows:
            record = _row(section, row)
            head = [record[field] for field in _ROW_FIELDS]
            tail: list[Cell] = ["=".join(section.slice or ()), row.rank, int(row.developed_here)]
            tail += [provenance.options(row), provenance.credit(section), command]
            for name, figure in record["metrics"].items():
                # On sentinel pages the bare name only repeats the line of one kind.
                if figure.get("kind", "real") == "real":
                    yield [*head, name, *map(figure.get, _FIGURE_FIELDS), *tail]
                for statistic in filter(figure.__contains__, ("median", "p95")):
                    part = {"value": figure[statistic], "signature": figure["signature"]}
                    yield [*head, f"{name}:{statistic}", *map(part.get, _FIGURE_FIELDS), *tail]
