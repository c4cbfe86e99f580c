"""What exactly was measured, on whose data, and how is it repeated?"""

import json
from collections.abc import Iterator

from pithbench.report.compute.model import Findings, Row, Section
from pithbench.report.views.names import label
from pithbench.tables.table import Table


def tables(section: Section, full: bool) -> Iterator[Table]:
    corpus = section.corpus
    notes = [credit(section)] if credit(section) else []
    notes += [f"Skipped {count}: {reason}." for reason, count in corpus.skipped.items()]
    if not full:
        versions = dict.fromkeys(f"{row.name} {version(row)}" for row in section.rows)
        signature = section.signatures.get(section.headline or "", f"corpus:{corpus.fingerprint}")
        notes = [f"Versions: {', '.join(versions)}.", f"Signature: {signature}", *notes]
        yield Table(f"{section.title}: sources", [], [], notes)
        return
    rows = [[label(row), version(row), options(row), _platform(row)] for row in section.rows]
    yield Table(f"{section.title}: extractors", ["extractor", "version", "options", "on"], rows)
    signatures = list(section.signatures.items())
    yield Table(f"{section.title}: metric signatures", ["metric", "signature"], signatures, notes)


def command_table(report: Findings) -> Table:
    machines = dict.fromkeys(
        "Measured with pithbench {} on {system} {cpu}, {cores} cores.".format(
            run.manifest.pithbench, **run.manifest.machine
        )
        for run in report.runs
    )
    return Table("To reproduce", [], [], list(machines), code=report.command)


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
