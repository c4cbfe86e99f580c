"""Run every point of a grid, and choose among them."""

from functools import partial
from pathlib import Path
from typing import Any, Literal

from pithbench import stats, tags
from pithbench.comparison.challenge import challenge
from pithbench.errors import InputError
from pithbench.report.compute.columns import Column, load_column
from pithbench.report.compute.rows import HEADLINES
from pithbench.runs.command import DEFAULT_TIMEOUT_S
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.plan.selection import slug
from pithbench.runs.runner import run
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.run import Run
from pithbench.score import METRICS, Metric
from pithbench.sites.gold import rules_to_learn_from
from pithbench.storage.files import Json, fingerprint, sha256
from pithbench.tuning.grid import Grid, points
from pithbench.tuning.result import Point, Tuning
from pithbench.tuning.split import split_pages
from pithbench_adapters import Worker, parse_spec, prepare
from pithbench_corpora import cache_dir


def tune(
    corpus: str | Path,
    extractor: str,
    grid: Grid,
    *,
    metric: str | None = None,
    output: Literal["text", "markdown"] = "text",
    out: str | Path | None = None,
    rules: str | Path | None = None,
    where: tags.Where | None = None,
    limit: int | None = None,
    sample: int | None = None,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT_S,
    observer: Observer = SILENT,
) -> Tuning:
    """Try each combination of `grid`'s values. The same call continues an unfinished search.

    Each SPEC is a run of its own, so a wider grid measures only its new points.
    """
    start = parse_spec(extractor).canonical
    specs: dict[str, Json] = {start: {}, **points(parse_spec(extractor), grid)}
    if metric and metric not in METRICS:
        raise InputError(f"there is no metric {metric}; use one of {', '.join(METRICS)}")
    chosen = {"where": tags.normal_where(where), "limit": limit, "sample": sample}
    settings: dict[str, Any] = chosen | {"output": output, "timeout": timeout, "jobs": jobs}
    if rules is not None:
        rules_to_learn_from(rules, observer.notify)
        settings["rules"] = str(rules)
    for spec in specs:  # A wrong option shows now, and not after the points before it have run.
        Worker(prepare(spec, observer.notify, output)).close()
    folder = _cached_folder(corpus, settings) if out is None else Path(out)
    on_request = [metric] if metric and METRICS[metric].optional else []
    measure = partial(run, corpus, repeat=1, metrics=on_request, observer=observer, **settings)
    columns: dict[str, Column] = {}
    for number, spec in enumerate(specs, 1):
        observer.notify(f"{number} of {len(specs)}: {spec}")
        place = folder / f"{slug(spec, set())}-{sha256(spec)[:8]}"
        finished = measure(extractors=spec, out=place, renew=out is None, retry_failed=True)
        pages, columns[spec] = _results(finished)
        if spec == start:
            judge = _metric(columns[spec], metric)
            split = split_pages(pages, columns[spec].judged(judge.name))

    sign = -1 if judge.higher_is_better else 1
    tried = []
    for spec, column in columns.items():
        failed = int(column.failed[split.choosing].sum())
        tried.append(Point(spec, specs[spec], column.value(judge.name, split.choosing), failed))
    # The sort is stable, so an option that gains nothing is not recommended.
    tried.sort(key=lambda point: sign * point.value if point.value == point.value else 2.0**31)
    candidate, base = columns[tried[0].spec], columns[start]
    held_out = split.held_out & candidate.judged(judge.name)
    before, after = (column.terms[judge.name][held_out] for column in (base, candidate))
    groups = split.groups(held_out)
    scores = {
        spec: stats.estimate(judge, terms, groups)
        for spec, terms in ((start, before), (tried[0].spec, after))
    }
    found = challenge(judge, before, after, groups)
    return Tuning(folder, start, judge.name, split, tried, candidate, scores, found)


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
