"""`pithbench probe`."""

from typing import Annotated, Literal

import typer

from pithbench.cli import console, options
from pithbench.cli.progress import progress_bar
from pithbench.tables.formats import PictureFormat
from pithbench.tables.table import Table


def probe(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="See --list.  [default: all]")
    ] = None,
    extractors: options.Specs = None,
    out: options.Out = None,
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
    given = options.keywords(locals(), "format", "plot_format", "show_list")
    from pithbench.probes import run_probes
    from pithbench.probes.catalog import PROBES

    if show_list:
        rows = [[name, entry.question] for name, entry in PROBES.items()]
        return console.show([Table("Probes", ["probe", "question"], rows)])
    with progress_bar() as observer:
        finished = run_probes(observer=observer, **given)
    console.emit(finished.render(format))
    stored = "Raw outputs and plots" if finished.save_plots(format=plot_format) else "Raw outputs"
    console.notify(f"{stored} are in {finished.path}")
