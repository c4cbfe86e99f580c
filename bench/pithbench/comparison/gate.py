"""The rules that make a change a regression."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

from pithbench import stats
from pithbench.comparison.model import Pair, Violation
from pithbench.errors import InputError
from pithbench.tables.cells import plural, some

NAMED = 10
# A drop of exactly the allowed size must not fail on the last digit of a float.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Gate:
    """Thresholds. `max_slowdown` is a ratio of CPU times, and is off unless set."""

    alpha: float = 0.05
    max_mean_drop: float = 0.0
    max_page_drop: float = 0.05
    max_new_failures: int = 0
    max_new_leaks: int = 0
    max_slowdown: float | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None and not value >= 0:
                raise InputError(f"{field.name} is {value}; give 0 or more")


def violations(pairs: Sequence[Pair], gate: Gate) -> list[Violation]:
    """The tests of the mean are Holm-corrected, so more pairs bring no more false alarms."""
    ps = stats.holm([pair.changes[pair.metric].p if pair.metric else 1.0 for pair in pairs])
    return [
        Violation(pair, rule, detail)
        for pair, p in zip(pairs, ps, strict=True)
        for rule, detail in _broken(pair, p, gate)
    ]


def _broken(pair: Pair, p: float, gate: Gate) -> Iterator[tuple[str, str]]:
    drop = -pair.changes[pair.metric].difference if pair.metric else 0.0
    if drop > gate.max_mean_drop and p < gate.alpha:
        yield "mean drop", f"{pair.metric} fell by {drop:.4f} (p = {p:.4f})"
    if fallen := [pg for pg in pair.losses if -pg.difference > gate.max_page_drop + _ROUNDING]:
        names = some([f"{page.page} ({page.difference:+.3f})" for page in fallen], NAMED)
        yield "page drop", f"{plural(len(fallen), 'page')} fell over {gate.max_page_drop}: {names}"
    if len(pair.new_failures) > gate.max_new_failures:
        failures = [f"{page} ({status})" for page, status in pair.new_failures.items()]
        yield "new failure", some(failures, NAMED)
    leaks = [f"{block.page}/{block.block}" for block in pair.newly_leaked if block.exact]
    if len(leaks) > gate.max_new_leaks:
        yield "new leak", some(leaks, NAMED)
    if gate.max_slowdown is not None:
        if pair.cpu_ratio is None:
            raise InputError(f"{pair.title} has no CPU times to gate; leave out --max-slowdown")
        if pair.cpu_ratio > gate.max_slowdown:
            yield "slowdown", f"CPU time is {pair.cpu_ratio:.2f} times the base's"
