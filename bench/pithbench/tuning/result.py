"""`tune`, as callers get it."""

from functools import partial
from pathlib import Path
from typing import Any, Literal

from pithbench import tags
from pithbench.errors import InputError
from pithbench.runs.command import DEFAULT_TIMEOUT_S
from pithbench.runs.observer import SILENT, Observer
from pithbench.score import METRICS
from pithbench.sites.gold import rules_to_learn_from
from pithbench.tables.render import render_result
from pithbench.tuning import export
from pithbench.tuning.grid import Grid, points
from pithbench.tuning.search import Search, search
from pithbench_adapters import parse_spec


class Tuning(Search):
    def render(self, format: str = "text") -> str:
        return render_result(format, partial(export.tables, self), partial(export.document, self))

    def __str__(self) -> str:
        return self.render()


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
    """Try each combination of `grid`'s values. The same call continues an unfinished search."""
    start = parse_spec(extractor)
    specs = points(start, grid)
    if metric and metric not in METRICS:
        raise InputError(f"there is no metric {metric}; use one of {', '.join(METRICS)}")
    chosen = {"where": tags.normal_where(where), "limit": limit, "sample": sample}
    settings: dict[str, Any] = chosen | {"output": output, "timeout": timeout, "jobs": jobs}
    if rules is not None:
        rules_to_learn_from(rules, observer.notify)
        settings["rules"] = str(rules)
    folder = None if out is None else Path(out)
    found = search(corpus, start.canonical, specs, metric, folder, observer, settings)
    return Tuning(**vars(found))
