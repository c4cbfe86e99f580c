"""What a report holds. Tables, exports, plots and the explorer are all views of this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pithbench import stats
from pithbench.figure import Figure
from pithbench.report.compute.columns import Column, Floats
from pithbench.report.compute.drafts import Drafts
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.manifest import CorpusRecord
from pithbench.runs.store.run import Run
from pithbench.storage.files import Json
from pithbench.tags import conditions
from pithbench_adapters import Handshake

FLOOR = "all-text"
REMOTE = "llm"
STRUCTURE = "structure-f1"
ALPHA = 0.05

Resampling = Literal["sites", "on request", "one site", "no addresses", "older run"]


@dataclass(frozen=True)
class Timing:
    """Milliseconds per page."""

    mean: float
    median: float
    p95: float


@dataclass(frozen=True)
class Sample:
    """The pages behind a figure. `units` counts what is resampled: sites if `by_site`."""

    pages: int
    sites: int
    units: int
    by_site: bool

    @property
    def unit(self) -> str:
        return "site" if self.by_site else "page"


@dataclass(frozen=True)
class Row:
    """One extractor on one section's pages.

    `figures` is keyed by metric. Block metrics on sentinel pages also stand under
    `METRIC:stress` and `METRIC:realistic`. `page_scores` is the headline metric for each of the
    section's pages, NaN without gold. `column` covers the whole corpus, and leads to the run.
    `samples` has the keys of `figures`. `server_tokens` are means per page. A row that was
    developed on the section's pages has no rank, and is never tied with the best.
    """

    label: str
    column: Column
    pages: int
    failures: Mapping[str, int]
    empty: int
    median_words: float
    developed_here: bool
    drafted_gold: bool
    metadata_errors: int
    figures: Mapping[str, Figure]
    samples: Mapping[str, Sample]
    page_scores: Floats
    cpu: Timing | None
    wall: Timing | None
    server_tokens: Mapping[str, float]
    leaks_by_place: Mapping[str, int]
    losses_by_place: Mapping[str, int]
    leaked_blocks: Sequence[tuple[str, str]]
    lost_blocks: Sequence[tuple[str, str]]
    rank: int | None = None
    tied_with_best: bool = False

    @property
    def spec(self) -> str:
        return self.column.extractor.spec

    @property
    def name(self) -> str:
        return self.column.extractor.name

    @property
    def handshake(self) -> Handshake:
        return self.column.extractor.handshake

    @property
    def failed(self) -> int:
        return sum(self.failures.values())

    @property
    def cross_validated(self) -> bool:
        return self.column.cross_validated

    @property
    def timings(self) -> dict[str, Timing]:
        clocks = {"cpu-ms": self.cpu, "wall-ms": self.wall}
        return {name: timing for name, timing in clocks.items() if timing}

    @property
    def time(self) -> Timing | None:
        """What speed is judged by. CPU time hides work that is done on a server."""
        return self.wall if self.name == REMOTE else self.cpu


@dataclass(frozen=True)
class PairedTest:
    """`first` minus `second` on one metric; `p` is Holm-corrected over all pairs."""

    first: str
    second: str
    difference: Figure
    p: float


@dataclass(frozen=True)
class Ranking:
    """The rows that may be ranked by `metric`, as their values by label, best first."""

    metric: str
    sample: Sample
    values: Mapping[str, float]
    tests: Sequence[PairedTest]

    @property
    def leads(self) -> list[PairedTest]:
        """The best against each of the others, nearest first."""
        return [test for test in self.tests if test.first == next(iter(self.values))]

    @property
    def tied(self) -> list[str]:
        """The best, and those whose gap to it could be chance."""
        beaten = {test.second for test in self.leads if test.p < ALPHA}
        return [label for label in self.values if label not in beaten]

    @property
    def powerless(self) -> bool:
        """Whether there are so few sites or pages that no test could find a difference."""
        return stats.smallest_p(self.sample.units) * len(self.tests) >= ALPHA

    def rank(self, label: str) -> int | None:
        if label not in self.values:
            return None
        return 1 + sum(value > self.values[label] for value in self.values.values())


@dataclass(frozen=True)
class Agreement:
    """Two extractors on the `pages` that both finished. This is not accuracy."""

    first: str
    second: str
    pages: int
    same_text: int
    same_text_title_author: int | None
    word_overlap: float | None


@dataclass(frozen=True)
class ChosenPages:
    """The records of the pages at some positions, read when they are asked for."""

    index: PageIndex
    positions: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, at: int) -> Json:
        return self.index[int(self.positions[at])]

    def __iter__(self) -> Iterator[Json]:
        is_all = len(self) == len(self.index)
        return iter(self.index) if is_all else map(self.__getitem__, range(len(self)))


@dataclass(frozen=True)
class Section:
    """One corpus, or one slice of it. `pages` are the run's page records (id, tags).

    `disagreement` is, per page, one minus the mean word overlap of the extractors' outputs.
    `history` lists, oldest first, the rows of each extractor that has several versions.
    `rankings` is keyed by metric: the headline, and `structure-f1` where that is scored.
    `resampling` says why pages were resampled instead of sites, or is `sites`.
    """

    corpus: CorpusRecord
    slice: tuple[str, str] | None
    where: Mapping[str, list[str]]
    pages: ChosenPages
    gold_pages: int
    headline: str | None
    signatures: Mapping[str, str]
    rows: Sequence[Row]
    sample: Sample
    resampling: Resampling
    drafts: Drafts
    rankings: Mapping[str, Ranking]
    agreement: Sequence[Agreement]
    disagreement: Floats
    verdict: Mapping[str, str]
    history: Sequence[Sequence[Row]]

    @property
    def positions(self) -> NDArray[np.intp]:
        """Where the pages stand in the arrays of a row's `column`."""
        return self.pages.positions

    @property
    def tests(self) -> Sequence[PairedTest]:
        """The paired tests of the headline metric."""
        return self.rankings[self.headline].tests if self.headline else []

    @property
    def title(self) -> str:
        slices = ["=".join(self.slice)] if self.slice else []
        return ", ".join([self.corpus.name, *conditions(self.where), *slices])


@dataclass(frozen=True)
class Findings:
    """Each corpus has one section for all its pages, followed by any slices."""

    runs: Sequence[Run]
    sections: Sequence[Section]
    command: str
