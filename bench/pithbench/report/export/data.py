"""A report as a document, or as data for other programs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import combinations

from pithbench import stats
from pithbench.figure import Figure
from pithbench.report.compute.model import STRUCTURE, Findings, Ranking, Row, Section
from pithbench.report.compute.rows import LEAK_METRICS, metric_of
from pithbench.report.views import provenance
from pithbench.report.views.agreement import most_disputed
from pithbench.report.views.answer import answer
from pithbench.report.views.choice import chosen_tables
from pithbench.report.views.outline import report_tables
from pithbench.report.views.resampling import resampled
from pithbench.score import METRICS
from pithbench.storage.files import Json
from pithbench.tables.cells import as_cells
from pithbench.tables.render import render_result
from pithbench.tables.table import Cell

DISPUTED_PAGES = 100

_ROW_FIELDS = ("corpus", "extractor", "version", "pages", "failed", "empty")
_FIGURE_FIELDS = ("value", "low", "high", "count", "total", "signature")
_CITED_FIELDS = ("slice", "rank", "developed_on_corpus", "options", "credit", "command")
# New columns go at the end, because programs may read the CSV by position.
_LATER_FIELDS = (
    *("output", "markdown_from", "cross_validated", "drafted_gold", "metadata_errors"),
    *("unedited_drafts", "sites", "resampled"),
)
_LAST_FIELDS = ("metric_pages", "standing", "provisional")


def render_report(
    report: Findings, format: str, tables: Sequence[str] = (), columns: Sequence[str] = ()
) -> str:
    if tables or columns:
        chosen = chosen_tables(report, tables, columns)
        return render_result(format, lambda: chosen, lambda: {"tables": list(map(asdict, chosen))})
    shown = partial(report_tables, report, full=format != "text")
    return render_result(format, shown, partial(_document, report), partial(_figure_lines, report))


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
        "answer": asdict(answer(section)),
        "pages": len(section.pages),
        **_basis(section),
        "gold_pages": section.gold_pages,
        "headline": section.headline,
        "fingerprint": section.corpus.fingerprint,
        "credit": section.corpus.credit,
        "licence": section.corpus.licence,
        "skipped": section.corpus.skipped,
        "verdict": {title: choice.label for title, choice in section.verdict.items()},
        "margin": section.ranking and section.ranking.margin,
        "tests": _tests(section, section.ranking),
        "structure": _structure(section),
        "by_site": {
            site: {"pages": own.sample.pages, "values": own.values, "standings": _standings(own)}
            for site, own in section.by_site.items()
        },
        "agreement": [asdict(pair) for pair in section.agreement],
        "disputed": [
            {"page": page, "disagreement": value}
            for page, value in most_disputed(section, DISPUTED_PAGES)
        ],
    }


def _basis(section: Section) -> Json:
    return {
        "sites": section.sample.sites,
        "resampled": f"{section.sample.unit}s",
        "resampling": resampled(section.resampling, section.sample),
        "unedited_drafts": section.drafts.unedited,
        "drafted_by": section.drafts.drafted_by,
        "provisional": bool(section.drafts.unconfirmed),
    }


def _tests(section: Section, ranking: Ranking | None) -> list[Json]:
    """`first` minus `second` for each pair of ranked rows, with Holm's p. No standing uses them."""
    if ranking is None:
        return []
    columns, metric = {row.label: row.column for row in section.rows}, METRICS[ranking.metric]
    terms = {label: columns[label].terms[metric.name][ranking.judged] for label in ranking.values}
    pairs = list(combinations(terms, 2))
    changes = [stats.paired(metric, terms[b], terms[a], ranking.groups) for a, b in pairs]
    return [
        {"first": a, "second": b, "difference": asdict(Figure(c.value, c.low, c.high)), "p": p}
        for (a, b), c, p in zip(pairs, changes, stats.holm([c.p for c in changes]), strict=True)
    ]


def _standings(ranking: Ranking) -> Json:
    return {label: placing.standing for label, placing in ranking.placings.items()}


def _structure(section: Section) -> Json | None:
    if (ranking := section.rankings.get(STRUCTURE)) is None:
        return None
    return {
        "ranks": {label: ranking.rank(label) for label in ranking.values},
        "standings": _standings(ranking),
        "tied_with_best": ranking.tied,
        "tests": _tests(section, ranking),
    }


def _place(ranking: Ranking | None, label: str) -> Json:
    placing = ranking.placings.get(label) if ranking else None
    return {
        "rank": ranking and ranking.rank(label),
        "standing": placing and placing.standing,
        "tied_with_best": bool(placing and placing.tied_with_best),
        "loss": placing and {end: getattr(placing.loss, end) for end in ("value", "low", "high")},
        "more_to_decide": placing and placing.more,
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
        **_place(section.ranking, row.label),
        "developed_on_corpus": row.developed_here,
        "cross_validated": row.cross_validated,
        "drafted_gold": row.drafted_gold,
        "output": row.column.output,
        "markdown_from": row.handshake.markdown_from,
        "told_language": row.handshake.told_language,
        "options": row.handshake.options,
        "runtime": row.handshake.runtime,
        "parser": row.handshake.parser,
        "failures": row.failures,
        "metadata_errors": row.metadata_errors,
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
        | {"pages": row.samples[key].pages}
        | ({} if row.offers(key) else {"offered": False})
        for key, figure in row.figures.items()
    }
    for name in filter(metrics.__contains__, LEAK_METRICS):
        kinds = (kind for kind in ("stress", "realistic") if f"{name}:{kind}" in metrics)
        metrics[name]["kind"] = next(kinds, "real")
    for name, timing in row.timings.items():
        metrics[name] = {"value": timing.mean, "median": timing.median, "p95": timing.p95}
    metrics |= {name: {"value": mean} for name, mean in row.server_tokens.items()}
    return {
        key: figure | {"signature": section.signatures[metric_of(key)]}
        for key, figure in metrics.items()
    }


def _figure_lines(report: Findings) -> Iterator[list[Cell]]:
    """One figure a line, each with all that a citation needs."""
    yield [*_ROW_FIELDS, "metric", *_FIGURE_FIELDS, *_CITED_FIELDS, *_LATER_FIELDS, *_LAST_FIELDS]
    command = report.command.replace("\n", " && ")
    for section in report.sections:
        for row in section.rows:
            record = _row(section, row) | _basis(section)
            record |= {"slice": "=".join(section.slice or ()), "options": provenance.options(row)}
            record |= {"credit": provenance.credit(section), "command": command}
            head, tail = (as_cells(record, f) for f in (_ROW_FIELDS, _CITED_FIELDS + _LATER_FIELDS))
            last = as_cells(record, _LAST_FIELDS[1:])
            for name, figure in record["metrics"].items():
                # On sentinel pages the bare name only repeats the line of one kind.
                lines = {name: figure} if figure.get("kind", "real") == "real" else {}
                for statistic in filter(figure.__contains__, ("median", "p95")):
                    part = {"value": figure[statistic], "signature": figure["signature"]}
                    lines[f"{name}:{statistic}"] = part
                for key, line in lines.items():
                    figures = map(line.get, _FIGURE_FIELDS)
                    yield [*head, key, *figures, *tail, line.get("pages"), *last]
