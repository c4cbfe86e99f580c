"""`pithbench run` and `pithbench score`."""

from pathlib import Path
from typing import Annotated

import typer

import pithbench
from pithbench import tags
from pithbench.cli import console, options


def run(
    corpora: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CORPUS]...", help="Names or paths.  [default: fixtures]"),
    ] = None,
    specs: options.Specs = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where the run is stored.  [default: in the cache]"),
    ] = None,
    repeat: Annotated[int, typer.Option(metavar="N", help="Passes over each page.")] = 3,
    jobs: options.Jobs = None,
    timeout: Annotated[float, typer.Option(metavar="S", help="Seconds for one page.")] = 60,
    limit: options.Limit = None,
    where: options.Where = None,
    metrics: options.Metrics = None,
    metadata: Annotated[
        bool, typer.Option("--metadata", help="Also store titles and authors, and compare them.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Extract on this Dask cluster.")
    ] = None,
    format: options.Format = "text",
) -> None:
    """Run extractors over corpora and print the tables.

    After an interruption, the same command continues where it stopped.
    """
    from pithbench.cli.progress import progress_bar
    from pithbench_adapters import DEFAULT_SPECS

    try:
        with progress_bar() as observer:
            finished = pithbench.run(
                corpora or "fixtures",
                specs or DEFAULT_SPECS,
                out=out,
                repeat=repeat,
                jobs=jobs,
                timeout=timeout,
                limit=limit,
                where=tags.parse_where(where or ()),
                metrics=metrics or (),
                extras=["metadata"] if metadata else [],
                scheduler=scheduler,
                observer=observer,
            )
    except KeyboardInterrupt:
        console.notify("pithbench: interrupted; the same command continues the run")
        raise
    console.emit(pithbench.summarize(finished).render(format))
    if out is None:
        console.notify(f"The run is in {finished.path}")


def score(
    path: Annotated[Path, typer.Argument(metavar="RUN")],
    corpora: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CORPUS]...", help="Where the run's corpora are, if they moved."),
    ] = None,
    metrics: options.Metrics = None,
    jobs: options.Jobs = None,
    format: options.Format = "text",
) -> None:
    """Score a run's stored outputs again, without running any extractor."""
    from pithbench.cli.progress import progress_bar

    with progress_bar() as observer:
        scored = pithbench.rescore(
            path, corpora or (), metrics=metrics or (), jobs=jobs, observer=observer
        )
    console.emit(pithbench.summarize(scored).render(format))
