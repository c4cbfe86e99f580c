"""What a report holds. Tables, exports, plots and the explorer are all views of this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pithbench.figure import Figure
from pithbench.runs.columns import Column, Floats
from pithbench.runs.files import Json
from pithbench.runs.manifest import CorpusRecord
from pithbench.runs.store import Run
from pithbench.tags import conditions
from pithbench_adapters import Handshake

FLOOR = "all-text"


@dataclass(frozen=True)
class Timing:
    """CPU milliseconds per page."""

    mean: float
    median: float
    p95: float


@dataclass(frozen=True)
class Row:
    """One extractor on one section's pages.

    `figures` is keyed by metric. Block metrics on sentinel pages also stand under
    `METRIC:stress` and `METRIC:realistic`. `page_scores` is the headline metric for each of the
    section's pages, NaN without gold. `column` covers the whole corpus, and leads to the run.
    """

    label: str
    column: Column
    pages: int
    failures: Mapping[str, int]
    empty: int
    median_words: float
    figures: Mapping[str, Figure]
    page_scores: Floats
    cpu: Timing | None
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
    def developed_here(self) -> bool:
        return self.column.developed_here


@dataclass(frozen=True)
class PairedTest:
    """`first` minus `second` on the headline metric; `p` is Holm-corrected over all pairs."""

    first: str
    second: str
    difference: Figure
    p: float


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
class Section:
    """One corpus, or one slice of it. `pages` are the run's page records (id, tags).

    `positions` says where those pages stand in the arrays of a row's `column`.
    `disagreement` is, per page, one minus the mean word overlap of the extractors' outputs.
    `history` lists, oldest first, the rows of each extractor that has several versions.
    """

    corpus: CorpusRecord
    slice: tuple[str, str] | None
    where: Mapping[str, list[str]]
    pages: Sequence[Json]
    positions: Sequence[int]
    gold_pages: int
    headline: str | None
    signatures: Mapping[str, str]
    rows: Sequence[Row]
    tests: Sequence[PairedTest]
    agreement: Sequence[Agreement]
    disagreement: Floats
    verdict: Mapping[str, str]
    history: Sequence[Sequence[Row]]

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
