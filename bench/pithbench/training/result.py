"""What training found, in figures and in words."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pithbench import stats
from pithbench.figure import Change, Figure
from pithbench.tables import cells
from pithbench.tables.render import render_result
from pithbench.tables.table import Table
from pithbench.training.held_out import METRIC, Split, terms
from pithbench_pith.arrays import Array

FORMAT_VERSION = 1
NEW = "your model"
MIN_PAGES = 20
ALPHA = 0.05


@dataclass(frozen=True)
class Row:
    name: str
    score: Figure
    gain: Change | None
    """Of the new model over this one."""
    saw_pages: bool
    """Whether it, or the model that it started from, was trained on pages that it is scored on."""


@dataclass(frozen=True)
class HeldOut:
    pages: int
    groups: int
    """The sites, or else the distinct pages."""
    folds: int
    by_site: bool
    rows: tuple[Row, ...]
    """The new model, then the one to beat, then others."""


def summarize(
    scores: Mapping[str, Array], groups: Array, plan: Split, saw_pages: set[str]
) -> HeldOut:
    new = terms(scores[NEW])
    rows = tuple(
        Row(
            name,
            stats.estimate(METRIC, terms(values), groups),
            None if name == NEW else stats.paired(METRIC, terms(values), new, groups),
            name in saw_pages,
        )
        for name, values in scores.items()
    )
    return HeldOut(len(groups), len(set(groups.tolist())), len(plan.barred), plan.by_site, rows)


@dataclass(frozen=True)
class Training:
    model: Path
    pages: int
    held_out: HeldOut | None
    folds_wanted: bool

    @property
    def spec(self) -> str:
        path = str(self.model)
        return f"pith,model={path}"

    @property
    def verdict(self) -> tuple[str, str]:
        """A word for programs, and a sentence."""
        found = self.held_out
        if found is None and not self.folds_wanted:
            return "unmeasured", "The model was not scored, as --folds is 0."
        if found is None or found.pages < MIN_PAGES:
            return "too-few-pages", (
                "Too few pages to tell whether your model is better: "
                f"that takes at least {MIN_PAGES} different ones. Label more, and train again."
            )
        rival = found.rows[1]
        assert rival.gain
        gain = f"{cells.change(rival.gain)} in {METRIC.name}"
        if rival.saw_pages:
            return "not-held-out", (
                f"{rival.name} was trained on these pages, so they cannot tell "
                "whether your model is better."
            )
        if stats.smallest_p(found.groups) >= ALPHA:
            return "too-few-sites", (
                f"The difference from {rival.name} is {gain}, but {found.groups} sites are too few "
                "to tell it from noise. Add pages of other sites, or train on one site at a time."
            )
        if rival.gain.p >= ALPHA or math.isnan(rival.gain.value):
            return "within-noise", (
                f"The difference from {rival.name} is within noise: {gain}. "
                f"Keep {rival.name}, or label more pages."
            )
        if rival.gain.value < 0:
            return "worse", f"Your model is worse than {rival.name}: {gain}. Keep {rival.name}."
        return "better", f"Your model is better than {rival.name}: {gain}."

    def render(self, format: str = "text") -> str:
        return render_result(format, self.tables, self.document)

    def tables(self) -> list[Table]:
        use = Table(
            f"Trained on {cells.plural(self.pages, 'page')}",
            (),
            (),
            [self.verdict[1]],
            code=f"pithbench extract PAGE -e {shlex.quote(self.spec)}",
        )
        return [_table(self.held_out), use] if self.held_out else [use]

    def document(self) -> dict[str, Any]:
        word, sentence = self.verdict
        return {
            "format": FORMAT_VERSION,
            "model": str(self.model),
            "spec": self.spec,
            "pages": self.pages,
            "metric": METRIC.signature,
            "held_out": self.held_out and asdict(self.held_out),
            "verdict": word,
            "message": sentence,
        }


def _table(found: HeldOut) -> Table:
    if found.by_site:
        how = f"by site ({found.groups} sites): no model saw a site that it is scored on"
    else:
        how = "by page, as there are too few sites: the score holds only for these sites"
    notes = [f"Cross-validated in {found.folds} folds {how}. Intervals are 95%."]
    if any(row.saw_pages for row in found.rows):
        notes.append("† It, or its base, was trained on these pages: expect less on others.")
    return Table(
        f"Held-out score on {cells.plural(found.pages, 'page')}",
        ("extractor", METRIC.name, "your model's gain", "p"),
        [
            (
                row.name + "†" * row.saw_pages,
                cells.measure(row.score),
                cells.change(row.gain) if row.gain else None,
                cells.p_value(row.gain.p) if row.gain else None,
            )
            for row in found.rows
        ],
        notes,
    )
