"""Run every point of a grid, and choose among them."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pithbench import stats
from pithbench.errors import DifferentRun, InputError
from pithbench.figure import Change, Figure
from pithbench.report.compute.columns import Column, Mask, load_column
from pithbench.report.compute.rows import HEADLINES
from pithbench.runs.observer import Observer
from pithbench.runs.plan.selection import slug
from pithbench.runs.runner import run
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.run import Run
from pithbench.score import METRICS, Metric
from pithbench.storage.files import Json, fingerprint, sha256
from pithbench.tuning.split import Split, split_pages
from pithbench_adapters import Worker, prepare
from pithbench_corpora import cache_dir


@dataclass(frozen=True)
class Point:
    """One SPEC on the pages that choose. The SPEC that tuning began from has no `options`."""

    spec: str
    options: Json
    value: float
    failed: int


@dataclass(frozen=True)
class Search:
    """`points` are best first. `gain` is the best minus `start`, on the held-out pages."""

    folder: Path
    start: str
    metric: str
    split: Split
    points: Sequence[Point]
    column: Column
    held_out: Figure
    gain: Change

    @property
    def best(self) -> str:
        return self.points[0].spec


def search(
    corpus: str | Path,
    start: str,
    points: dict[str, Json],
    metric: str | None,
    out: Path | None,
    observer: Observer,
    settings: dict[str, Any],
) -> Search:
    """Each SPEC is a run of its own, so a wider grid measures only its new points."""
    specs: dict[str, Json] = {start: {}, **points}
    for spec in specs:  # A wrong option shows now, and not after the points before it have run.
        Worker(prepare(spec, observer.notify, settings["output"])).close()
    folder = out or _cached_folder(corpus, settings)
    on_request = [metric] if metric and METRICS[metric].optional else []
    measure = partial(run, corpus, repeat=1, metrics=on_request, observer=observer, **settings)
    columns: dict[str, Column] = {}
    for number, spec in enumerate(specs, 1):
        observer.notify(f"{number} of {len(specs)}: {spec}")
        place = folder / f"{slug(spec, set())}-{sha256(spec)[:8]}"
        try:
            finished = measure(extractors=spec, out=place)
        except DifferentRun:
            if out:
                raise
            shutil.rmtree(place)
            finished = measure(extractors=spec, out=place)
        pages, columns[spec] = _results(finished)
        if spec == start:
            judge = _metric(columns[spec], metric)
            split = split_pages(pages, columns[spec].judged(judge.name))

    sign = -1 if judge.higher_is_better else 1
    tried = [_point(s, specs[s], column, judge, split.choosing) for s, column in columns.items()]
    # The sort is stable, so an option that gains nothing is not recommended.
    tried.sort(key=lambda point: sign * point.value if point.value == point.value else 2.0**31)
    best, base = columns[tried[0].spec], columns[start]
    held_out = split.held_out & best.judged(judge.name)
    before, after = (column.terms[judge.name][held_out] for column in (base, best))
    figure = stats.estimate(judge, after, split.units[held_out])
    gain = stats.paired(judge, before, after, split.units[held_out])
    return Search(folder, start, judge.name, split, tried, best, figure, gain)


def _cached_folder(corpus: str | Path, settings: dict[str, Any]) -> Path:
    path = Path(corpus)
    request = [str(path.resolve() if path.exists() else corpus), settings | {"jobs": None}]
    return cache_dir() / "tuning" / f"{slug(path.name, set())}-{fingerprint(request)[:8]}"


def _results(finished: Run) -> tuple[PageIndex, Column]:
    (corpus,), (extractor,) = finished.manifest.corpora, finished.manifest.extractors
    pages = PageIndex(finished.pages(corpus))
    return pages, load_column(finished, corpus, extractor, pages)


def _metric(column: Column, wanted: str | None) -> Metric:
    for name in [wanted] if wanted else HEADLINES:
        if name in column.terms:
            return METRICS[name]
    if not wanted:
        raise InputError(f"{column.corpus.name} has no gold to tune on; see `pithbench label`")
    hint = f"use one of {', '.join(column.terms)}" if column.terms else "they have no gold"
    raise InputError(f"the pages of {column.corpus.name} cannot be judged by {wanted}; {hint}")


def _point(spec: str, options: Json, column: Column, metric: Metric, chosen: Mask) -> Point:
    terms = column.terms[metric.name][chosen & column.judged(metric.name)]
    value = float(metric.value(terms.sum(axis=0)))
    return Point(spec, options, value, int(column.failed[chosen].sum()))
