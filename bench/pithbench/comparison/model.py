"""What a comparison holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pithbench.figure import Change
from pithbench.report.compute.columns import Column, Floats
from pithbench.report.compute.drafts import Drafts
from pithbench.report.compute.model import Resampling, Sample


@dataclass(frozen=True)
class PageChange:
    page: str
    base: float
    new: float

    @property
    def difference(self) -> float:
        return self.new - self.base


@dataclass(frozen=True)
class BlockChange:
    """`exact` is true on a sentinel page, and false where the label is derived from the gold."""

    page: str
    block: str
    place: str
    exact: bool
    text: str | None = None


@dataclass(frozen=True)
class Fault:
    """A block or unit of structure that an output got wrong; `new` unless the base did too."""

    fault: str
    block: str
    place: str
    new: bool
    text: str | None


@dataclass(frozen=True)
class Measured:
    """One metric on the pages that both sides have it for. In each tuple the base is first."""

    change: Change
    sample: Sample
    ids: Sequence[str]
    terms: tuple[Floats, Floats]
    scores: tuple[Floats, Floats]

    @cached_property
    def moved(self) -> list[PageChange]:
        """The pages whose score differs, in order of difference."""
        pages = zip(self.ids, *(side.tolist() for side in self.scores), strict=True)
        changes = (PageChange(page, was, now) for page, was, now in pages if was != now)
        return sorted(changes, key=lambda page: page.difference)

    @property
    def losses(self) -> list[PageChange]:
        return [page for page in self.moved if page.difference < 0]


@dataclass(frozen=True)
class Pair:
    """Two extractors on one corpus, whose pages are judged by `metric`.

    `faults` stands in for `diffs` where a side has no outputs. `next_commands` is for
    `worst_page`, and keyed by purpose.
    """

    base: Column
    new: Column
    metric: str | None
    measured: Mapping[str, Measured]
    sample: Sample
    resampling: Resampling
    drafts: Drafts
    changed_pages: Sequence[str]
    new_failures: Mapping[str, str]
    mended_failures: Sequence[str]
    new_metadata_errors: Sequence[str]
    lost_determinism: Sequence[str]
    newly_leaked: Sequence[BlockChange]
    newly_lost: Sequence[BlockChange]
    environment: Sequence[tuple[str, str, str]]
    cpu_ratio: float | None
    diffs: Mapping[str, str] = field(default_factory=dict)
    faults: Mapping[str, Sequence[Fault]] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    worst_page: str | None = None
    next_commands: Mapping[str, str] = field(default_factory=dict)

    @property
    def changes(self) -> dict[str, Change]:
        return {name: each.change for name, each in self.measured.items()}

    @property
    def moved(self) -> Sequence[PageChange]:
        """The pages whose `metric` differs, worst first."""
        return self.measured[self.metric].moved if self.metric else []

    @property
    def ties(self) -> int:
        return self.sample.pages - len(self.moved) if self.metric else 0

    @property
    def mixes_outputs(self) -> bool:
        return self.base.output != self.new.output

    @property
    def losses(self) -> list[PageChange]:
        return [page for page in self.moved if page.difference < 0]

    @property
    def wins(self) -> list[PageChange]:
        return [page for page in reversed(self.moved) if page.difference > 0]

    @property
    def title(self) -> str:
        sides = (self.base.extractor, self.new.extractor)
        names = [
            side.extractor.spec + f" [{side.output}]" * self.mixes_outputs
            for side in (self.base, self.new)
        ]
        if names[0] == names[1]:
            versions = dict.fromkeys(side.handshake.version for side in sides)
            return f"{self.base.corpus.name}: {names[0]} {' to '.join(versions)}"
        return f"{self.base.corpus.name}: {names[0]} to {names[1]}"


@dataclass(frozen=True)
class Violation:
    """One way in which a pair fails the gate, and the `metric` that fell, if one did."""

    pair: Pair
    rule: str
    detail: str
    metric: str | None = None


@dataclass(frozen=True)
class Outcome:
    pairs: Sequence[Pair]
    unpaired: Sequence[str]
    violations: Sequence[Violation]

    @property
    def passed(self) -> bool:
        return not self.violations
