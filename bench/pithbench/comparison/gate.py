"""The rules that make a change a regression."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain

from pithbench import stats
from pithbench.comparison.model import PageChange, Pair, Violation
from pithbench.errors import InputError
from pithbench.report.compute.model import STRUCTURE
from pithbench.report.views.markdown import KINDS
from pithbench.report.views.quality import METADATA
from pithbench.score import METRICS
from pithbench.tables.cells import plural, some

NAMED = 10
NAMED_FOR_A_MEAN = 3
_RULES = dict.fromkeys(chain([STRUCTURE], *KINDS.values()), "structure drop")
_RULES |= dict.fromkeys(METADATA, "metadata drop")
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


def is_gated(metric: str) -> bool:
    """Whether a significant drop in it fails the gate, beside the metric that judges pages."""
    return metric in _RULES


def violations(pairs: Sequence[Pair], gate: Gate) -> list[Violation]:
    """The tests of means are Holm-corrected together, so more bring no more false alarms."""
    tests = [
        (pair, name)
        for pair in pairs
        for name in pair.measured
        if name == pair.metric or is_gated(name)
    ]
    tested = [_test(pair, name, gate.alpha / len(tests)) for pair, name in tests]
    found = []
    for (pair, name), (_, how), p in zip(
        tests, tested, stats.holm([p for p, _ in tested]), strict=True
    ):
        drop = -pair.changes[name].difference
        if drop > gate.max_mean_drop and p < gate.alpha:
            corrected = f", corrected for {len(tests)} tests" * (len(tests) > 1)
            losses = pair.measured[name].losses
            detail = f"{name} fell by {drop:.4f} (p = {p:.4f}{corrected}{how})"
            detail += f", on {plural(len(losses), 'page')}: {_pages(losses, NAMED_FOR_A_MEAN)}"
            rule = "mean drop" if name == pair.metric else _RULES[name]
            found.append(Violation(pair, rule, detail, name))
    return [
        violation
        for pair in pairs
        for violation in (
            *(each for each in found if each.pair is pair),
            *(Violation(pair, rule, detail) for rule, detail in _broken(pair, gate)),
        )
    ]


def _test(pair: Pair, name: str, threshold: float) -> tuple[float, str]:
    """A gate must be able to fail. Where sites are too few for that, pages are tested."""
    measured = pair.measured[name]
    sample = measured.sample
    if not sample.by_site or stats.smallest_p(sample.units) < threshold:
        return measured.change.p, ""
    how = "; by pages, as there are too few sites to test"
    return stats.paired(METRICS[name], *measured.terms).p, how


def _pages(changes: Sequence[PageChange], most: int) -> str:
    return some([f"{page.page} ({page.difference:+.3f})" for page in changes], most)


def _broken(pair: Pair, gate: Gate) -> Iterator[tuple[str, str]]:
    if fallen := [pg for pg in pair.losses if -pg.difference > gate.max_page_drop + _ROUNDING]:
        names = _pages(fallen, NAMED)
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
