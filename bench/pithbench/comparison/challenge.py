"""Whether a tuned or trained extractor should replace the default, by their standings."""

from dataclasses import dataclass
from typing import Literal

from pithbench import stats
from pithbench.figure import Change
from pithbench.score.metric import Floats, Metric
from pithbench.tables.cells import plural

Result = Literal["ahead", "level", "undecided", "behind"]


@dataclass(frozen=True)
class Challenge:
    """How the challenger stands against the default, and its `gain` over it.

    If that is undecided, about `more` of the resampled pages or sites would decide.
    """

    result: Result
    gain: Change
    more: int | None = None


def what_would_decide(more: int | None, unit: str) -> str:
    return f"About {plural(more, f'more {unit}')} would decide." if more else ""


def challenge(
    metric: Metric, default: Floats, challenger: Floats, groups: stats.Groups | None
) -> Challenge:
    gain = stats.paired(metric, default, challenger, groups)
    old, new = stats.standings(metric, [default, challenger], groups)
    if old.beaten or new.beaten:
        return Challenge("ahead" if old.beaten else "behind", gain)
    if old.tied_with_best and new.tied_with_best:
        return Challenge("level", gain)
    return Challenge("undecided", gain, old.more or new.more)
