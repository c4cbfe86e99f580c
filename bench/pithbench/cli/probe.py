"""`pithbench probe`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from pithbench.cli import console, options
from pithbench.tables.formats import PictureFormat


def probe(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="See --list.  [default: all]")
    ] = None,
    specs: options.Specs = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For raw outputs and plots.  [default: in the cache]"),
    ] = None,
    corpora: Annotated[
        list[str] | None,
        typer.Option(
            "--corpus",
            metavar="CORPUS",
            help="For robustness and predictor. Repeatable.  [default: fixtures]",
        ),
    ] = None,
    limit: options.Limit = None,
    dressing: Annotated[
        Literal["stopwords", "prefixed"],
        typer.Option(case_sensitive=False, help="Leave stop words bare, or prefix every word."),
    ] = "stopwords",
    timeout: Annotated[
        float, typer.Option(metavar="S", help="Seconds for one generated page.")
    ] = 10,
    jobs: options.Jobs = None,
    format: options.Format = "text",
    plot_format: Annotated[
        PictureFormat, typer.Option(case_sensitive=False, help="For the sweeps.")
    ] = "svg",
    show_list: Annotated[bool, typer.Option("--list", help="List the probes.")] = False,
) -> None:
    """Find which shapes of page trip which extractor."""
    from pithbench.cli.progress import progress_bar
    from pithbench.probes import run_probes
    from pithbench.probes.catalog import PROBES
    from pithbench.tables.render import render
    from pithbench.tables.table import Table
    from pithbench_adapters import DEFAULT_SPECS

    if show_list:
        rows = [[name, entry.question] for name, entry in PROBES.items()]
        console.emit(render([Table("Probes", ["probe", "question"], rows)], "text"))
        return
    with progress_bar() as observer:
        finished = run_probes(
            names or (),
            specs or DEFAULT_SPECS,
            out=out,
            corpora=corpora or (),
            limit=limit,
            dressing=dressing,
            timeout=timeout,
            jobs=jobs,
            observer=observer,
        )
    console.emit(finished.render(format))
    stored = "Raw outputs and plots" if finished.save_plots(format=plot_format) else "Raw outputs"
    console.notify(f"{stored} are in {finished.path}")
