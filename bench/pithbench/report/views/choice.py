"""Only the tables and columns that the user names."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pithbench.errors import InputError
from pithbench.report.compute.model import Findings, Section
from pithbench.report.views import causes
from pithbench.report.views.figures import available, figure_table
from pithbench.report.views.markdown import origin_notes
from pithbench.report.views.outline import report_tables
from pithbench.report.views.resampling import interval_note
from pithbench.tables.cells import plural
from pithbench.tables.table import Table, table_names

# Without these, a line would not say what it is about.
_NAMING = ("#", "extractor", "with", "over", "page", "choice", "metric", "site", "cause")


def chosen_tables(report: Findings, tables: Sequence[str], columns: Sequence[str]) -> list[Table]:
    """`columns` alone make one table for each section. With `tables`, they trim those."""
    wanted, headings = _folded(tables), _folded(columns)
    if not wanted and headings:
        offer = {_fold(name): name for section in report.sections for name in available(section)}
        _require("column", headings, [*offer, *_NAMING[:2]])
        names = [offer[heading] for heading in headings if heading in offer]
        return [_own_table(section, names) for section in report.sections]
    found = report_tables(report)
    if wanted:
        # The table `causes` reads every page again, so it is made only when it is named.
        if any(name.rpartition("-")[2] == causes.KEY for name in wanted):
            found += causes.tables(report)
        named = dict(zip(table_names(found), found, strict=True))
        offered = [*(table.key for table in found), causes.KEY]
        _require("table", [name for name in wanted if name not in named], offered)
        found = [table for name, table in named.items() if name in wanted or table.key in wanted]
    if headings:
        _require("column", headings, (_fold(name) for table in found for name in table.columns))
        found = [_trimmed(table, headings) for table in found]
    return found


def _own_table(section: Section, names: Sequence[str]) -> Table:
    pages = section.sample.pages
    ranking = next((section.rankings[name] for name in names if name in section.rankings), None)
    notes = [f"Ranked by {ranking.metric}."] if ranking else []
    if any(name in row.samples for row in section.rows for name in names):
        notes.append(interval_note(section))
    notes += origin_notes(section.rows)
    title = f"results on {plural(pages, 'page')}"
    table = figure_table(section, "results", title, names, notes, ranking=ranking, pages=pages)
    return replace(table, scope=section.title)


def _trimmed(table: Table, headings: Sequence[str]) -> Table:
    own = [_fold(name) for name in table.columns]
    kept = [at for at, name in enumerate(own) if name in _NAMING or at == 0]
    chosen = [own.index(name) for name in headings if name in own]
    if not chosen:
        return table
    kept += [at for at in chosen if at not in kept]
    return replace(
        table,
        columns=[table.columns[at] for at in kept],
        rows=[[row[at] for at in kept] for row in table.rows],
    )


def _require(noun: str, wanted: Sequence[str], offer: Iterable[str]) -> None:
    known = list(dict.fromkeys(filter(None, offer)))
    if unknown := [name for name in wanted if name not in known]:
        raise InputError(f"this report has no {noun} {unknown[0]}; use one of {', '.join(known)}")


def _folded(names: Sequence[str]) -> list[str]:
    """Each entry may be a list with commas."""
    parts = (_fold(part) for name in names for part in name.split(","))
    return list(dict.fromkeys(filter(None, parts)))


def _fold(name: str) -> str:
    """A heading is named without its count of pages, and with hyphens for its spaces."""
    return "-".join(name.partition(" (")[0].lower().replace(",", " ").replace("_", " ").split())
