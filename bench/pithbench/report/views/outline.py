"""The tables of a report, in order. The terminal shortens long lists; exports have them whole."""

from collections.abc import Iterator
from dataclasses import replace

from pithbench.report.compute.model import Findings, Section
from pithbench.report.views import (
    agreement,
    answer,
    blocks,
    conduct,
    markdown,
    meanings,
    provenance,
    quality,
    queries,
)
from pithbench.tables.table import Table


def report_tables(report: Findings, *, full: bool = True) -> list[Table]:
    """The answers for all corpora come before any table."""
    tables = [table for section in report.sections for table in section_tables(section, full=full)]
    corpora = {section.title for section in report.corpora}
    tables.sort(key=lambda table: not (table.key == "answer" and table.scope in corpora))
    return [*tables, meanings.table(tables), provenance.command_table(report, folded=not full)]


def section_tables(section: Section, *, full: bool = True) -> Iterator[Table]:
    return (replace(table, scope=section.title) for table in _tables(section, full))


def _tables(section: Section, full: bool) -> Iterator[Table]:
    """A slice repeats only what helps to choose: quality, leak and cost."""
    yield answer.table(section)
    yield from quality.verdict_tables(section)
    yield from quality.headline_tables(section)
    yield from markdown.structure_tables(section)
    if not section.slice:
        yield from quality.lead_tables(section)
        yield from quality.site_tables(section)
    yield from quality.topic_tables(section)
    if not section.slice:
        yield from queries.tables(section, full)
    yield from blocks.rate_tables(section)
    if not section.slice:
        yield from blocks.detail_tables(section, full)
    yield conduct.table(section)
    if not section.slice:
        yield from conduct.failure_tables(section)
        yield from conduct.history_tables(section)
    if not section.slice or not section.headline:
        yield from agreement.tables(section, full)
    if not section.slice:
        yield from provenance.tables(section, full)
