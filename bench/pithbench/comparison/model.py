"""What a comparison holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pithbench.figure import Change
from pithbench.runs.columns import Column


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
class Pair:
    """Two extractors on one corpus. `moved` holds the pages whose `metric` differs, worst first."""

    base: Column
    new: Column
    metric: str | None
    changes: Mapping[str, Change]
    changed_pages: Sequence[str]
    ties: int
    moved: Sequence[PageChange]
    new_failures: Mapping[str, str]
    mended_failures: Sequence[str]
    lost_determinism: Sequence[str]
    newly_leaked: Sequence[BlockChange]
    newly_lost: Sequence[BlockChange]
    environment: Sequence[tuple[str, str, str]]
    cpu_ratio: float | None
    diffs: Mapping[str, str]

    @property
    def losses(self) -> list[PageChange]:
        return [page for page in self.moved if page.difference < 0]

    @property
    def wins(self) -> list[PageChange]:
        return [page for page in reversed(self.moved) if page.difference > 0]

    @property
    def title(self) -> str:
        sides = (self.base.extractor, self.new.extractor)
        names = [side.spec for side in sides]
        if names[0] == names[1]:
            versions = dict.fromkeys(side.handshake.version for side in sides)
            return f"{self.base.corpus.name}: {names[0]} {' to '.join(versions)}"
        return f"{self.base.corpus.name}: {names[0]} to {names[1]}"


@dataclass(frozen=True)
class Violation:
    """One way in which a pair fails the gate."""

    pair: Pair
    rule: str
    detail: str


@dataclass(frozen=True)
class Outcome:
    pairs: Sequence[Pair]
    unpaired: Sequence[str]
    violations: Sequence[Violation]

    @property
    def passed(self) -> bool:
        return not self.violations
