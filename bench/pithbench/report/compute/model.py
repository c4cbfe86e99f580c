"""What a report holds. Tables, exports, plots and the explorer are all views of this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pithbench import stats
from pithbench.figure import Figure
from pithbench.report.compute.columns import Column, Floats, Mask
from pithbench.report.compute.drafts import Drafts
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.manifest import CorpusRecord
from pithbench.runs.store.run import Run
from pithbench.score import METRICS
from pithbench.storage.files import Json
from pithbench.tags import conditions
from pithbench_adapters import Handshake

FLOOR = "all-text"
REMOTE = "llm"
STRUCTURE = "structure-f1"

Resampling = Literal["sites", "few sites", "on request", "one site", "no addresses", "older run"]


@dataclass(frozen=True)
class Timing:
    """Milliseconds per page."""

    mean: float
    median: float
    p95: float


@dataclass(frozen=True)
class Sample:
    """The pages behind a figure. `units` counts what is resampled: sites if `by_site`.

    With `within_sites`, pages are resampled within each site.
    """

    pages: int
    sites: int
    units: int
    by_site: bool
    within_sites: bool = False

    @property
    def unit(self) -> str:
        return "site" if self.by_site else "page"


@dataclass(frozen=True)
class Row:
    """One extractor on one section's pages.

    `figures` is keyed by metric. Block metrics on sentinel pages also stand under
    `METRIC:stress` and `METRIC:realistic`. `page_scores` is the headline metric for each of the
    section's pages, NaN without gold. `column` has the results on the whole corpus.
    `samples` has the keys of `figures`. `server_tokens` are means per page.
    """

    label: str
    column: Column
    pages: int
    failures: Mapping[str, int]
    empty: int
    median_words: float
    developed_here: bool
    drafted_gold: bool
    gave_metadata: bool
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

    def value(self, key: str, default: float = np.nan) -> float:
        return self.figures[key].value if key in self.figures else default

    def offers(self, key: str) -> bool:
        """False for a score of 0 in a field of metadata, if the extractor gives none at all."""
        is_metadata = key in METRICS and METRICS[key].field
        return not is_metadata or self.gave_metadata or self.figures[key].value > 0

    @property
    def timings(self) -> dict[str, Timing]:
        clocks = {"cpu-ms": self.cpu, "wall-ms": self.wall}
        return {name: timing for name, timing in clocks.items() if timing}

    @property
    def time(self) -> Timing | None:
        """What speed is judged by. CPU time hides work that is done on a server."""
        return self.wall if self.name == REMOTE else self.cpu


@dataclass(frozen=True)
class Ranking:
    """The rows that may be ranked by `metric`, by label, best first.

    `judged` marks the corpus's pages that it rests on, and `groups` says how they are resampled.
    """

    metric: str
    sample: Sample
    values: Mapping[str, float]
    placings: Mapping[str, stats.Placing]
    margin: float
    judged: Mask
    groups: stats.Groups | None

    def having(self, *standings: stats.Standing) -> list[str]:
        return [label for label, each in self.placings.items() if each.standing in standings]

    @property
    def tied(self) -> list[str]:
        return self.having("best", "level")

    def standing(self, label: str) -> stats.Standing | None:
        return self.placings[label].standing if label in self.placings else None

    def rank(self, label: str) -> int | None:
        if label not in self.values:
            return None
        if self.standing(label) == "best":
            return 1
        return 1 + sum(value > self.values[label] for value in self.values.values())


@dataclass(frozen=True)
class Recommendation:
    """The extractor that is the first by `metric`, with its standing by `ranked_by`."""

    label: str
    metric: str
    ranked_by: str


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
    `rankings` is keyed by metric: the headline, then others that rank, such as `structure-f1`.
    `resampling` says why pages were resampled instead of sites, or is `sites`.
    `by_site` ranks by the headline on each site alone, where there are few.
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
    verdict: Mapping[str, Recommendation]
    by_site: Mapping[str, Ranking]
    history: Sequence[Sequence[Row]]

    @property
    def positions(self) -> NDArray[np.intp]:
        """Where the pages stand in the arrays of a row's `column`."""
        return self.pages.positions

    @property
    def ranking(self) -> Ranking | None:
        """By the headline metric."""
        return self.rankings.get(self.headline or "")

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

    @property
    def corpora(self) -> list[Section]:
        return [section for section in self.sections if not section.slice]

    def slices_of(self, whole: Section) -> list[Section]:
        return [s for s in self.sections if s.slice and s.corpus.name == whole.corpus.name]
