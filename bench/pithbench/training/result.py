"""What training found, in figures and in words."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pithbench import stats
from pithbench.comparison.challenge import Result, challenge, what_would_decide
from pithbench.figure import Change, Figure
from pithbench.tables import cells
from pithbench.tables.render import Renderable
from pithbench.tables.table import Table
from pithbench.training.held_out import METRIC, FoldPlan, terms
from pithbench_pith.arrays import Array

FORMAT_VERSION = 1
NEW = "your model"
MIN_PAGES = 20


@dataclass(frozen=True)
class ModelScore:
    name: str
    score: Figure
    gain: Change | None
    """Of the new model over this one."""
    saw_pages: bool
    """Whether it, or the model that it started from, was trained on pages that it is scored on."""
    new_model_is: Result | None = None
    """How the new model stands against this one."""
    more: int | None = None
    """If that is undecided, about how many more sites or pages would decide."""


@dataclass(frozen=True)
class HeldOut:
    pages: int
    groups: int
    """The sites, or else the distinct pages."""
    folds: int
    by_site: bool
    rows: tuple[ModelScore, ...]
    """The new model, then the one to beat, then others."""


def summarize(
    scores: Mapping[str, Array], pages: Sequence[int], plan: FoldPlan, saw_pages: set[str]
) -> HeldOut:
    """`scores` are those of `pages`, which are positions among all examples."""
    groups, rows = plan.resampled(pages), []
    for name, values in scores.items():
        row = ModelScore(
            name, stats.estimate(METRIC, terms(values), groups), None, name in saw_pages
        )
        if name != NEW:
            found = challenge(METRIC, terms(values), terms(scores[NEW]), groups)
            row = replace(row, gain=found.gain, new_model_is=found.result, more=found.more)
        rows.append(row)
    units = len(set(plan.groups[list(pages)].tolist()))
    return HeldOut(len(pages), units, len(plan.barred), plan.by_site, tuple(rows))


@dataclass(frozen=True)
class Training(Renderable):
    model: Path
    pages: int
    held_out: HeldOut | None
    folds_wanted: bool

    @property
    def spec(self) -> str:
        return f"pith,model={self.model}"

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
        gain, keep = f"{cells.change(rival.gain)} in {METRIC.name}", f"Keep {rival.name}"
        if rival.saw_pages:
            return "not-held-out", (
                f"{rival.name} was trained on these pages, so they cannot tell "
                "whether your model is better."
            )
        if rival.new_model_is == "ahead":
            return "better", f"Your model is ahead of {rival.name}: {gain}."
        if rival.new_model_is == "behind":
            return "worse", f"Your model is behind {rival.name}: {gain}. {keep}."
        if rival.new_model_is == "level":
            return "within-noise", f"Your model is level with {rival.name}: {gain}. {keep}."
        more = what_would_decide(rival.more, "site" if found.by_site else "page")
        return "within-noise", (
            f"It is undecided whether your model is ahead of {rival.name}: {gain}. "
            f"{keep} for now. {more or 'Label more pages.'}"
        )

    def tables(self) -> list[Table]:
        word, sentence = self.verdict
        notes = [f"Trained on {cells.plural(self.pages, 'page')}, and written to {self.model}."]
        rows = self.held_out.rows[2:] if self.held_out and word == "better" else ()
        notes += [
            f"It is behind {row.name}, though." for row in rows if row.new_model_is == "behind"
        ]
        command = f"pithbench extract PAGE -e {shlex.quote(self.spec)}"
        is_usable = word in ("better", "unmeasured")
        use = Table(sentence, (), (), notes, code=command if is_usable else "", key="verdict")
        return [use, _table(self.held_out)] if self.held_out else [use]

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
        how = "by page, as there are too few sites: the answer is about these sites alone"
    notes = [f"Cross-validated in {found.folds} folds {how}. Intervals are 95%."]
    if any(row.saw_pages for row in found.rows):
        notes.append("† It, or its base, was trained on these pages: expect less on others.")
    return Table(
        f"Held-out score on {cells.plural(found.pages, 'page')}",
        ("extractor", METRIC.name, "your model's gain", "your model is"),
        [
            (
                row.name + "†" * row.saw_pages,
                cells.measure(row.score),
                cells.change(row.gain) if row.gain else None,
                row.new_model_is,
            )
            for row in found.rows
        ],
        notes,
    )
