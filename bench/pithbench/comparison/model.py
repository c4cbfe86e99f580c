"""What a comparison holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pithbench.comparison.gate import Gate
from pithbench.comparison.matching import Matching
from pithbench.figure import Change
from pithbench.report.compute.columns import Column, Floats
from pithbench.report.compute.drafts import Drafts
from pithbench.report.compute.model import Resampling, Sample
from pithbench.score import METRICS, Metric


def is_gated(metric: str) -> bool:
    """Whether a significant drop in it fails the gate, beside the metric that judges pages."""
    return metric in METRICS and METRICS[metric].gated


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
class BlockFault:
    """A block or unit of structure that an output got wrong; `new` unless the base did too."""

    fault: str
    block: str
    place: str
    new: bool
    text: str | None


@dataclass(frozen=True)
class OutputChange:
    """What can be seen of a changed output without gold. In each tuple the base is first.

    `edited` says that the page's HTML changed, and `new_gold` that its gold was made anew. `scores`
    are NaN without gold. `kept` is the most of the old phrases that the new output can hold, and
    `repeated` the share of its phrases that other pages of the site have too. `copies` counts the
    site's pages with that very output. The units of structure are None where they are not known.
    """

    page: str
    host: str | None
    edited: bool
    new_gold: bool
    unmatched: bool
    failed: bool
    words: tuple[int, int]
    scores: tuple[float, float]
    kept: float
    repeated: float
    copies: tuple[int, int]
    base_units: Mapping[str, int] | None
    new_units: Mapping[str, int] | None


@dataclass(frozen=True)
class Measured:
    """One metric on the pages that both sides have it for. In each tuple the base is first."""

    metric: Metric
    change: Change
    sample: Sample
    places: NDArray[np.intp]
    ids: Sequence[str]
    terms: tuple[Floats, Floats]
    scores: tuple[Floats, Floats]

    @cached_property
    def moved(self) -> list[PageChange]:
        """The pages whose score differs, worst first."""
        pages = zip(self.ids, *(side.tolist() for side in self.scores), strict=True)
        changes = (PageChange(page, was, now) for page, was, now in pages if was != now)
        return sorted(changes, key=lambda page: self._sign * page.difference)

    @property
    def losses(self) -> list[PageChange]:
        return [page for page in self.moved if self._sign * page.difference < 0]

    @property
    def drop(self) -> float:
        """By how much the new side is worse."""
        return -self._sign * self.change.difference

    @property
    def _sign(self) -> int:
        return 1 if self.metric.higher_is_better else -1

    def without(self, other: "Measured | None") -> "Measured":
        """The pages that `other` lacks. `change` and `sample` still describe all of them."""
        keep = ~np.isin(self.places, other.places if other else [])
        return replace(
            self,
            places=self.places[keep],
            ids=[page for page, kept in zip(self.ids, keep, strict=True) if kept],
            terms=(self.terms[0][keep], self.terms[1][keep]),
            scores=(self.scores[0][keep], self.scores[1][keep]),
        )


@dataclass(frozen=True)
class Pair:
    """Two extractors on one corpus, whose pages are judged by `metric`.

    `measured` covers all shared pages, and `unedited` those with the same HTML and gold.
    `page_losses` holds the unedited pages that fell, by the metric that judges each. `hosts` has an
    entry for each page, unless nothing changed. `unstable` counts each side's pages whose repeats
    differ, and has None for a base without repeats.

    `faults` stands in for `diffs` where a side has no outputs. `next_commands` is for
    `worst_page`, and keyed by purpose.
    """

    base: Column
    new: Column
    matching: Matching
    metric: str | None
    measured: Mapping[str, Measured]
    unedited: Mapping[str, Measured]
    page_losses: Mapping[str, Sequence[PageChange]]
    only_in_base: Mapping[str, str]
    hosts: Sequence[str | None]
    output_changes: Sequence[OutputChange]
    sample: Sample
    resampling: Resampling
    drafts: Drafts
    changed_pages: Sequence[str]
    new_failures: Mapping[str, str]
    mended_failures: Sequence[str]
    new_metadata_errors: Sequence[str]
    had_metadata: int
    lost_metadata: Sequence[str]
    lost_determinism: Sequence[str]
    unstable: tuple[int | None, int]
    newly_leaked: Sequence[BlockChange]
    newly_lost: Sequence[BlockChange]
    environment: Sequence[tuple[str, str, str]]
    cpu_ratio: float | None
    diffs: Mapping[str, str] = field(default_factory=dict)
    faults: Mapping[str, Sequence[BlockFault]] = field(default_factory=dict)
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
    def site_without_name(self) -> str:
        """What to call the pages that have no host, which count as one site."""
        name = self.new.corpus.name
        return f"the pages of {name} without an address" if any(self.hosts) else name

    @property
    def title(self) -> str:
        sides = (self.base.extractor, self.new.extractor)
        names = [
            side.extractor.spec + f" [{side.output}]" * self.mixes_outputs
            for side in (self.base, self.new)
        ]
        if names[0] == names[1]:
            versions = dict.fromkeys(side.handshake.version for side in sides)
            return f"{self.new.corpus.name}: {names[0]} {' to '.join(versions)}"
        return f"{self.new.corpus.name}: {names[0]} to {names[1]}"


@dataclass(frozen=True)
class Violation:
    """One way in which a pair fails the gate: the `metric` or `site`, if any, and an example."""

    pair: Pair
    rule: str
    detail: str
    metric: str | None = None
    site: str | None = None
    page: str | None = None


@dataclass(frozen=True)
class GateResult:
    """`unchecked` says what the gate could not tell, and what to run so that it can."""

    gate: Gate
    pairs: Sequence[Pair]
    matchings: Sequence[Matching]
    unpaired: Sequence[str]
    violations: Sequence[Violation]
    unchecked: Sequence[str]

    @property
    def verdict(self) -> Literal["passed", "regression", "cannot-tell"]:
        return "regression" if self.violations else "cannot-tell" if self.unchecked else "passed"

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"
