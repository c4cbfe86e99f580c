"""The table `causes` in the HTML report, where each cause leads to its pages."""

from dataclasses import dataclass, field

from pithbench.errors import InputError
from pithbench.report.compute.causes.gathering import METRIC, diagnose
from pithbench.report.compute.model import Section
from pithbench.report.views import causes
from pithbench.storage.files import Json
from pithbench.tables.table import Table

# Finding causes reads every page again. Past this many outputs, it is done only on request.
MAX_UNASKED_OUTPUTS = 1500


@dataclass(frozen=True)
class ListedCauses:
    """`rows` are the table's, as the explorer needs them. Without gold there is no table."""

    table: Table | None = None
    rows: list[Json] = field(default_factory=list)


def listed_causes(section: Section, asked: bool) -> ListedCauses:
    judged = int(section.rows[0].column.judged(METRIC)[section.positions].sum())
    if not asked and not judged:
        return ListedCauses()
    if not asked and judged * len(section.rows) > MAX_UNASKED_OUTPUTS:
        reason = "causes takes a while for so many outputs; add --tables causes to have it here"
        return ListedCauses(causes.lacking(section, reason))
    try:
        (diagnosis,) = diagnose(section)
    except InputError as refusal:
        return ListedCauses(causes.lacking(section, str(refusal)))
    positions = {page["id"]: at for at, page in enumerate(section.pages)}
    rows = [
        {
            "key": f"{label}: {causes.name(cause)}",
            "extractor": label,
            "name": causes.name(cause),
            "pages": {
                positions[page]: [round(gain, 4), cause.examples[page]]
                for page, gain in cause.gains.items()
            },
        }
        for label, cause in causes.shown(diagnosis)
    ]
    return ListedCauses(causes.table(diagnosis), rows)
