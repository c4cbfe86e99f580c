"""What a metric is. Each is a function of sums over pages, so resampling is cheap."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pithbench_corpora.page import Gold

Floats = NDArray[np.float64]
Counts = Sequence[float]
Terms = tuple[float, ...]


class Extracted(NamedTuple):
    """One output. The `text` of Markdown is what its reader sees."""

    text: str
    title: str
    author: str
    date: str


@dataclass(frozen=True)
class Topic:
    """Metrics that share a table, which `report --table KEY` shows."""

    key: str
    title: str
    note: str = ""


FURTHER = Topic("further", "further metrics")


def on_texts(count: Callable[[str, str], Counts]) -> Callable[[Gold, Extracted], Counts | None]:
    """A metric's `count`, from a function of the gold's text and the output's."""
    return lambda gold, got: None if gold.text is None else count(gold.text, got.text)


def ratio(sums: Floats, first: int = 0) -> Floats:
    above, below = sums[..., first], sums[..., first + 1]
    found = np.full(np.shape(above), np.nan)
    np.divide(above, below, out=found, where=below > 0)
    return found


@dataclass(frozen=True)
class Metric:
    """All that the suite knows of a metric. Reports, exports and the gate follow from it."""

    name: str
    # One plain line for a reader who has not met the metric.
    meaning: str
    # The name under which a run stores each page's counts. Several metrics may share them.
    family: str
    # The part of the signature that says how it is counted.
    settings: str
    # From one page's counts to numbers that add up over pages.
    terms: Callable[[Counts], Terms] = tuple
    # From the sums of those, on the last axis, to the figure: NaN where it is undefined.
    value: Callable[[Floats], Floats] = ratio
    _: KW_ONLY
    # Gives the family's counts, or None where the gold lacks what it takes. The families that
    # share costly work are counted in `score_output` instead.
    count: Callable[[Gold, Extracted], Counts | None] | None = None
    higher_is_better: bool = True
    # What a run must have besides gold.
    needs: Literal["markdown", "tokenizer", "queries", "title", "author", "date"] | None = None
    # Scored only on request.
    optional: bool = False
    # A drop fails `compare`, as one in the headline metric does.
    gated: bool = False
    # The two sums are a count and its total.
    is_count: bool = False
    # None for a metric that is shown beside a ranked one, or only where a corpus publishes it.
    topic: Topic | None = FURTHER
    # Ends "X leads at …". For each such aim, the first metric that a run has ranks its extractors.
    ranks: str | None = None
    digits: int = 3
    # Every earlier version goes on being counted, so that older baselines still gate new runs.
    version: int = 1

    @property
    def signature(self) -> str:
        """Figures are comparable only if their signatures are equal."""
        return f"{self.name}|v{self.version}|{self.settings}"

    def counts_in(self, page: Mapping[str, Counts]) -> Counts | None:
        """This metric's counts. A page has a key `FAMILY@VERSION` only if that version differs."""
        keys = [*(f"{self.family}@{number}" for number in range(self.version, 1, -1)), self.family]
        return next((page[key] for key in keys if key in page), None)

    def as_signed(self, signature: str) -> "Metric":
        """The version of it that a stored run names, if that is an earlier one."""
        earlier = (replace(self, version=number) for number in range(1, self.version))
        return next((metric for metric in earlier if metric.signature == signature), self)

    @property
    def of_markdown(self) -> bool:
        return self.needs == "markdown"

    @property
    def field(self) -> str | None:
        """The field of metadata that it judges."""
        return self.needs if self.needs in ("title", "author", "date") else None
