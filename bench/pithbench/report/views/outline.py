"""The tables of a report. The terminal gets the short form, exports the full one."""

from collections.abc import Iterator

from pithbench.report.compute.model import Findings, Section
from pithbench.report.views import agreement, blocks, conduct, provenance, quality
from pithbench.tables.table import Table


def report_tables(report: Findings, *, full: bool = True) -> list[Table]:
    tables = [table for section in report.sections for table in section_tables(section, full=full)]
    return [*tables, provenance.command_table(report)] if full else tables


def section_tables(section: Section, *, full: bool = True) -> Iterator[Table]:
    """A slice repeats only what helps to choose: quality, leak and cost."""
    yield from quality.tables(section, full)
    yield from blocks.rate_tables(section)
    if not section.slice:
        yield from blocks.detail_tables(section, full)
    yield conduct.table(section)
    if not section.slice:
        yield from conduct.failure_tables(section)
        yield from conduct.history_tables(section)
    if not section.slice or not section.headline:
        yield from agreement.tables(section, full)
    yield from quality.verdict_tables(section)
    if not section.slice:
        yield from provenance.tables(section, full)
