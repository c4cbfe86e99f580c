"""What a search of a grid found, in figures and in words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pithbench.comparison.challenge import Challenge, what_would_decide
from pithbench.figure import Change, Figure
from pithbench.report.compute.columns import Column, Mask
from pithbench.report.compute.rows import defined
from pithbench.stats import FEW_SITES
from pithbench.storage.files import Json
from pithbench.tables import cells
from pithbench.tables.render import Renderable
from pithbench.tables.table import Cell, Table
from pithbench.tuning.split import Split

_VERDICTS = {
    "ahead": "Use these options: they are ahead on the held-out pages.",
    "level": "Keep the SPEC that you gave: the best point is level with it on the held-out pages.",
    "undecided": "Keep the SPEC that you gave: it is undecided whether the best point is ahead.",
    "behind": "Keep the SPEC that you gave: the best point is behind it on the held-out pages.",
}


@dataclass(frozen=True)
class Point:
    """One SPEC on the pages that choose. The SPEC that tuning began from has no `options`."""

    spec: str
    options: Json
    value: float
    failed: int


@dataclass(frozen=True)
class Tuning(Renderable):
    """`points` are in order of their score on the pages that chose. The first is the candidate.

    `scores` has the held-out figures of `start` and the candidate. `challenge` compares them.
    """

    folder: Path
    start: str
    metric: str
    split: Split
    points: Sequence[Point]
    column: Column
    scores: Mapping[str, Figure]
    challenge: Challenge

    @property
    def candidate(self) -> str:
        return self.points[0].spec

    @property
    def best(self) -> str:
        """The SPEC to use: the candidate only if it is ahead on the held-out pages."""
        return self.candidate if self.challenge.result == "ahead" else self.start

    @property
    def held_out(self) -> Figure:
        return self.scores[self.best]

    @property
    def gain(self) -> Change:
        """Of `best` over `start`, on the held-out pages."""
        if self.best != self.start:
            return self.challenge.gain
        return Change(0.0, 0.0, 0.0, base=self.held_out.value, new=self.held_out.value, p=1.0)

    def tables(self) -> Iterator[Table]:
        yield Table(self._verdict(), [], [], list(self._reasons()), code=self.best, key="best")
        rows: list[list[Cell]] = [[point.spec, point.value, point.failed] for point in self.points]
        title = f"{self.column.corpus.name}: choosing on {self._extent(self.split.choosing)}"
        note = "These pages chose the first row, so its figure here is too kind."
        yield Table(title, ["extractor", self.metric, "failed"], rows, [note])

    def document(self) -> Json:
        challenge, column = self.challenge, self.column
        signature = column.run.manifest.metrics[self.metric]
        return {
            "best": self.best,
            "held_out": _figure(self.held_out) | self._size(self.split.held_out),
            "gain": _figure(self.gain) | {"p": self.gain.p},
            "candidate": {
                "spec": self.candidate,
                "standing": challenge.result,
                "held_out": _figure(self.scores[self.candidate]),
                "gain": _figure(challenge.gain) | {"p": challenge.gain.p},
                "more": challenge.more,
            },
            "held_out_by": "site" if self.split.by_site else "page",
            "start": self.start,
            "corpus": column.corpus.name,
            "metric": self.metric,
            "signature": f"{signature}|corpus:{column.corpus.fingerprint}",
            "version": column.extractor.handshake.version,
            "developed_on_corpus": column.developed_here,
            "chosen_on": self._size(self.split.choosing),
            "points": [vars(point) | {"value": defined(point.value)} for point in self.points],
        }

    def _verdict(self) -> str:
        if self.candidate == self.start:
            return "Keep the SPEC that you gave: no point of the grid beat it."
        return _VERDICTS[self.challenge.result]

    def _reasons(self) -> Iterator[str]:
        split, scores = self.split, self.scores
        extent = self._extent(split.held_out)
        if self.candidate == self.start:
            yield f"On {extent} held out, its {self.metric} is {cells.measure(self.held_out)}."
        else:
            yield (
                f"On {extent} that did not choose it, {self.candidate} has a {self.metric} of "
                f"{cells.measure(scores[self.candidate])}, against "
                f"{cells.measure(scores[self.start])} for {self.start}: a difference of "
                f"{cells.change(self.challenge.gain)}."
            )
        unit = "held-out site" if split.by_site else "held-out page"
        if more := what_would_decide(self.challenge.more, unit):
            yield more
        yield "In brackets: 95% interval."
        if not split.count_sites(split.held_out) and not split.by_site:
            yield "The pages were split one by one, as they have no addresses to tell their sites."
        elif not split.by_site:
            yield (
                f"With fewer than {FEW_SITES} sites, pages were held out within each site, so the "
                "answer is about these sites."
            )
        if self.column.developed_here:
            yield "The extractor was developed on this corpus: expect less on other pages."

    def _size(self, pages: Mask) -> Json:
        return {"pages": int(pages.sum()), "sites": self.split.count_sites(pages) or None}

    def _extent(self, pages: Mask) -> str:
        size = self._size(pages)
        sites = f" of {cells.plural(size['sites'], 'site')}" if size["sites"] else ""
        return cells.plural(size["pages"], "page") + sites


def _figure(figure: Figure) -> Json:
    return {"value": defined(figure.value), "low": figure.low, "high": figure.high}
