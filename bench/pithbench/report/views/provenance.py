"""What exactly was measured, on whose data, and how is it repeated?"""

import json
from collections.abc import Iterator

from pithbench.report.compute.model import Findings, Row, Section
from pithbench.report.views.markdown import origin_notes
from pithbench.report.views.names import label
from pithbench.tables.table import Cell, Table
from pithbench.tables.terminal import fold_command


def tables(section: Section, full: bool) -> Iterator[Table]:
    corpus = section.corpus
    notes = [credit(section)] if credit(section) else []
    notes += [f"Skipped {count}: {reason}." for reason, count in corpus.skipped.items()]
    yield _extractors(section)
    signatures = [
        pair for pair in section.signatures.items() if full or pair[0] in section.rankings
    ]
    title = f"{section.title}: metric signatures"
    if not signatures:
        notes.insert(0, f"corpus:{corpus.fingerprint}")
    yield Table(title, ["metric", "signature"], signatures, notes, key="signatures")


def _extractors(section: Section) -> Table:
    rows: list[list[Cell]] = [
        [label(row), version(row), options(row), _platform(row), row.column.extractor.startup_ms]
        for row in section.rows
    ]
    notes = origin_notes(section.rows)
    if told := [label(row) for row in section.rows if row.handshake.told_language]:
        notes.append(f"Told each page's language: {', '.join(told)}.")
    shared = {f"{n} {v}" for row in section.rows for n, v in row.handshake.shared_packages.items()}
    if shared:
        notes.append(f"Shared converter and language detector: {', '.join(sorted(shared))}.")
    columns = ["extractor", "version", "options", "on", "start ms"]
    return Table(f"{section.title}: extractors", columns, rows, notes, key="extractors")


def command_table(report: Findings, folded: bool = False) -> Table:
    """`folded` breaks long commands, as a shell allows, to fit a terminal."""
    machines = dict.fromkeys(
        "Measured with pithbench {} on {system} {cpu}, {cores} cores.".format(
            run.manifest.pithbench, **run.manifest.machine
        )
        for run in report.runs
    )
    notes = [*machines, "To restore each dependency's version too: pithbench reproduce RUN"]
    code = "\n".join(map(fold_command, report.command.split("\n"))) if folded else report.command
    return Table("To reproduce", [], [], notes, code=code, key="reproduce")


def credit(section: Section) -> str:
    corpus = section.corpus
    parts = [corpus.credit.rstrip("."), corpus.licence and f"Licence: {corpus.licence}"]
    return " ".join(f"{part}." for part in parts if part)


def version(row: Row) -> str:
    """Code without a version is known by the digest of its source."""
    return row.handshake.version or f"(source {(row.handshake.source_digest or 'unknown')[:8]})"


def options(row: Row) -> str:
    given = row.handshake.options
    return ", ".join(f"{name}={json.dumps(given[name])}" for name in given) or "defaults"


def _platform(row: Row) -> str:
    return ", ".join(filter(None, (row.handshake.runtime, row.handshake.parser)))
