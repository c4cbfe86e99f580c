"""What should an extractor's maintainer fix first?"""

from collections.abc import Iterator

from pithbench.errors import InputError
from pithbench.report.compute.causes.gathering import METRIC, Cause, Diagnosis, diagnose
from pithbench.report.compute.causes.grouping import BROAD_KINDS
from pithbench.report.compute.causes.traits import Trait
from pithbench.report.compute.model import Findings, Section
from pithbench.report.views.names import developed_note, drafts_note, label
from pithbench.tables.cells import plural
from pithbench.tables.table import Cell, Table

KEY = "causes"
CAUSES_SHOWN = 10

_ALWAYS_SHOWN = 3
_DIGITS = 4
_COLUMNS = ["extractor", "cause", "recovers", "pages", "sites", "example", "page"]
_TAGS = {
    "a": "links",
    "blockquote": "quotations",
    "code": "code",
    "dl": "definition lists",
    "figcaption": "captions",
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], "headings"),
    "li": "list items",
    "math": "formulas",
    "nav": "navigation",
    **dict.fromkeys(["ol", "ul"], "lists"),
    "pre": "code blocks",
    **dict.fromkeys(["td", "th"], "table cells"),
}
_STRUCTURES = {
    "headings": "headings (`h1` to `h6`)",
    "lists": "lists (`ul`, `ol`, `dl`)",
    "code": "code (`pre`, `code` and the like)",
}


def tables(report: Findings) -> Iterator[Table]:
    """Where only some corpora have all that it takes, the others' tables say what they lack."""
    found, refusals = list[Table](), []
    for whole in report.corpora:
        try:
            found += map(table, diagnose(whole, report.slices_of(whole)))
        except InputError as refusal:
            refusals.append(refusal)
            found.append(lacking(whole, str(refusal)))
    if len(refusals) == len(found):
        raise refusals[0]
    yield from found


def lacking(section: Section, reason: str) -> Table:
    title = f"{section.title}: what to fix first"
    return Table(title, [], [], [f"The table {reason}."], key=KEY, scope=section.title)


def shown(diagnosis: Diagnosis) -> list[tuple[str, Cause]]:
    """The table's rows, each with its extractor's label."""
    rows = [
        (key, cause)
        for key, own in diagnosis.causes.items()
        for at, cause in enumerate(own[:CAUSES_SHOWN])
        if at < _ALWAYS_SHOWN or round(cause.recovers, _DIGITS)
    ]
    return sorted(rows, key=lambda row: -row[1].recovers)


def table(diagnosis: Diagnosis) -> Table:
    section, chosen = diagnosis.section, shown(diagnosis)
    labels = {row.label: label(row) for row in section.rows}
    rows: list[list[Cell]] = [
        [
            labels[key],
            name(cause),
            f"{cause.recovers:.{_DIGITS}f}",
            len(cause.gains),
            len(cause.sites) or None,
            cause.examples[cause.worst_page] or None,
            cause.worst_page,
        ]
        for key, cause in chosen
    ]
    return Table(
        f"{section.title}: what to fix first, on {plural(diagnosis.pages, 'page')}",
        _COLUMNS,
        rows,
        [*_notes(diagnosis), *developed_note(section.rows), *drafts_note(section)],
        key=KEY,
        scope=section.title,
        metrics=[METRIC],
        page_ids=[cause.worst_page for _, cause in chosen],
    )


def name(cause: Cause) -> str:
    """Such as "lost: text under class `tabs`"."""
    kind, own = cause.trait
    remarks = [_TAGS[own]] if kind == "tag" and own in _TAGS else []
    if cause.aliases:
        link = "such as" if kind in BROAD_KINDS else "also"
        remarks.append(f"{link} {' and '.join(map(_markup, cause.aliases))}")
    if kind in ("position", "outcome", "structure"):
        subject = _STRUCTURES.get(own, own)
    else:
        subject = f"text {'in the' if kind == 'place' else 'under'} {_markup(cause.trait)}"
    return f"{cause.fault}: {subject}" + (f" ({'; '.join(remarks)})" if remarks else "")


def _markup(trait: Trait) -> str:
    return f"{'class or id word' if trait.kind == 'word' else trait.kind} `{trait.name}`"


def _notes(diagnosis: Diagnosis) -> Iterator[str]:
    if any(diagnosis.causes.values()):
        yield (
            f"recovers: how much the mean {METRIC} would rise if that text alone were mended. "
            f"No text is in two rows. Each extractor has at most {CAUSES_SHOWN}."
        )
    for row in diagnosis.section.rows:
        if row.label not in diagnosis.causes:
            yield f"{row.label} is left out: its run has no outputs."
        elif diagnosis.pages and not diagnosis.causes[row.label]:
            score = row.figures[METRIC].value
            yield f"No cause was found for {row.label}, whose {METRIC} is {score:.3f}."
    for reason, count in diagnosis.unread.items():
        yield f"Left out, so that more may be recovered: {plural(count, 'page')} {reason}."
