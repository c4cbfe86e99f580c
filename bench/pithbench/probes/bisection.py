"""Find where an outcome changes, knowing nothing about the extractor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from pithbench.probes.experiments import Sweep
from pithbench.probes.trial import Trial

TIMEOUT = "timeout"


@dataclass(frozen=True)
class Stretch:
    """A stretch of a sweep's axis on which every page tried had the same outcome."""

    outcome: str
    first: float
    last: float


def explore(values: Sequence[int], outcome_at: Callable[[int], str]) -> None:
    """Try `values` in order, and narrow each change down to two neighbouring integers.

    The first timeout ends the sweep and is not narrowed down: where it falls depends on the
    machine, and each further try could cost the whole timeout again.
    """

    def narrow(low: int, at_low: str, high: int, at_high: str) -> None:
        if at_low != at_high and high - low > 1 and TIMEOUT not in (at_low, at_high):
            middle = (low + high) // 2
            at_middle = outcome_at(middle)
            narrow(low, at_low, middle, at_middle)
            narrow(middle, at_middle, high, at_high)

    previous = None
    for value in values:
        outcome = outcome_at(value)
        if previous:
            narrow(*previous, value, outcome)
        if outcome == TIMEOUT:
            return
        previous = (value, outcome)


def spans(sweep: Sweep, trials: Sequence[Trial]) -> list[Stretch]:
    """The outcome flips between each span and the next."""
    axis = sweep.axis or sweep.parameter
    ordered = sorted(trials, key=lambda trial: trial.values[axis])
    found = []
    for outcome, group in groupby(ordered, sweep.outcome.of):
        places = [trial.values[axis] for trial in group]
        found.append(Stretch(outcome, places[0], places[-1]))
    return found
