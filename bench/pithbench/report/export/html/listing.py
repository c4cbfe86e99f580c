"""The list of a corpus's pages, which is part of the report itself."""

import base64
from itertools import combinations

import numpy as np

from pithbench.report.compute.agreement import Overlaps
from pithbench.report.compute.columns import Floats
from pithbench.report.compute.model import FLOOR, Row, Section
from pithbench.report.export.html.causes import ListedCauses
from pithbench.report.export.html.details import Gathered
from pithbench.report.views.figures import present
from pithbench.report.views.meanings import meaning
from pithbench.report.views.names import label, standing_mark, standing_note
from pithbench.score import METRICS
from pithbench.score.metrics import BLOCKS
from pithbench.storage.files import Json

# As assets/data.js reads them.
_STEPS, _UNKNOWN = 1000, 0xFFFF


def listing(section: Section, gathered: Gathered, causes: ListedCauses) -> Json:
    """Each list of figures has an entry for each page. `overlaps` is keyed by a pair of rows."""
    shown = [m for m in METRICS.values() if m.higher_is_better and m.topic not in (None, BLOCKS)]
    metrics = present(section, dict.fromkeys([*section.rankings, *(m.name for m in shown)]))
    return {
        "name": section.corpus.name,
        "title": section.title,
        "hasTexts": any(row.column.run.has_outputs for row in section.rows),
        "metrics": [_metric(section, name) for name in metrics],
        "causes": causes.rows,
        "ids": [page["id"] for page in section.pages],
        "titles": gathered.titles,
        "urls": gathered.urls,
        "tags": [[f"{k}={v}" for k, v in page["tags"].items()] for page in section.pages],
        "disagreement": _packed(section.disagreement),
        "overlaps": {f"{a}-{b}": _packed(each) for (a, b), each in _overlaps(section, gathered)},
        "extractors": [_extractor(section, row, metrics) for row in section.rows],
    }


def _metric(section: Section, name: str) -> Json:
    ranking = section.rankings.get(name)
    return {
        "name": name,
        "meaning": meaning(name),
        "standings": {row.label: standing_mark(ranking, row.label) for row in section.rows},
        "standingNote": " ".join(standing_note(ranking)),
    }


def _extractor(section: Section, row: Row, metrics: list[str]) -> Json:
    statuses = row.column.status[section.positions].tolist()
    return {
        "key": row.label,
        "label": label(row),
        "isFloor": row.name == FLOOR,
        "scores": {
            name: _packed(row.column.page_scores(name)[section.positions]) for name in metrics
        },
        "statuses": {at: status for at, status in enumerate(statuses) if status != "ok"},
    }


def _overlaps(section: Section, gathered: Gathered) -> list[tuple[tuple[int, int], Floats]]:
    """A run stores the overlaps among its own extractors. The others come from their texts."""
    in_order_of_runs = sorted(
        section.rows, key=lambda row: row.column.run.manifest.extractors.index(row.column.extractor)
    )
    stored = Overlaps({row.label: row.column for row in in_order_of_runs}, section.pages.index)
    return [
        ((a, b), overlap[section.positions])
        for (a, one), (b, other) in combinations(enumerate(section.rows), 2)
        if (overlap := stored.of(one.label, other.label)) is not None
    ] + list(gathered.overlaps.items())


def _packed(shares: Floats) -> str:
    """Thousandths in two bytes each: 18 extractors make 153 pairs for every page."""
    steps = np.where(np.isnan(shares), _UNKNOWN, np.round(shares * _STEPS))
    return base64.b64encode(steps.astype("<u2").tobytes()).decode()
