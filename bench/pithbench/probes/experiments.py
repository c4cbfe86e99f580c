"""What a probe is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pithbench.probes.trial import Trial
from pithbench.runs.store.run import Run
from pithbench.tables.table import Table
from pithbench_corpora import Corpus
from pithbench_corpora.sentinel.writer import Shape

Trials = Mapping[str, Sequence[Trial]]
"""An experiment's trials, by extractor."""


@dataclass(frozen=True)
class Setting:
    """How a worker is started. `option` is set to `value` in the extractor's SPEC."""

    option: str = ""
    value: int = 0
    hash_seed: int = 0

    @property
    def record(self) -> dict[str, object]:
        options = self.option and f"{self.option}={self.value}"
        return {"options": options, "hash_seed": self.hash_seed}


@dataclass(frozen=True)
class Grid:
    """Each page under each setting. An extractor that refuses a setting goes without it."""

    name: str
    title: str
    pages: Mapping[str, Shape]
    table: Callable[[str, Trials], Table]
    settings: Sequence[Setting] = (Setting(),)
    focus: str = "body"


@dataclass(frozen=True)
class SweepOutcome:
    """What a sweep watches. `read` gives one of `names`, of which the first is the right one."""

    names: tuple[str, ...]
    read: Callable[[Trial], str]
    needs_predictor: bool = False

    def of(self, trial: Trial) -> str:
        return trial.reply.status if trial.failed else self.read(trial)


@dataclass(frozen=True)
class Sweep:
    """One parameter of a shape, tried at `values` and bisected wherever the outcome changes.

    `axis` is what the table and the plot show, where that is a measure of the finished page.
    """

    name: str
    title: str
    shape: Callable[..., str]
    parameter: str
    values: Sequence[int]
    outcome: SweepOutcome
    axis_label: str
    axis: str | None = None
    focus: str = "body"
    logarithmic: bool = False


@dataclass(frozen=True)
class CorpusExperiment:
    """An ordinary run over the corpora that `corpora` makes from each of the user's."""

    name: str
    tables: Callable[[Run], list[Table]]
    corpora: Callable[[Corpus], list[Corpus]] = lambda corpus: [corpus]
    needs_predictor: bool = False


Experiment = Grid | Sweep | CorpusExperiment


@dataclass(frozen=True)
class Probe:
    question: str
    experiments: Sequence[Experiment]
