"""`pithbench tune`."""

from typing import Annotated

import typer

import pithbench
from pithbench.cli import console, options
from pithbench.cli.progress import progress_bar


def tune(
    corpus: Annotated[str, typer.Argument(metavar="CORPUS", help="A name or a path, with gold.")],
    spec: options.Spec,
    grid: Annotated[
        list[str],
        typer.Option(metavar="OPTION=V1,V2", help="Values to try. Repeat it for more options."),
    ],
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="Choose by this.  [default: word-f1]")
    ] = None,
    output: options.Output = "text",
    out: options.Out = None,
    rules: options.Rules = None,
    where: options.Where = None,
    limit: options.Limit = None,
    sample: options.Sample = None,
    jobs: options.Jobs = None,
    timeout: options.Timeout = 60,
    format: options.Format = "text",
) -> None:
    """Find an extractor's best options, and check them on pages that did not choose them.

    After an interruption, the same command continues where it stopped.
    """
    given = options.keywords(locals(), "spec", "grid", "format")
    from pithbench.tuning.grid import parse_grid

    with progress_bar() as observer:
        found = pithbench.tune(extractor=spec, grid=parse_grid(grid), observer=observer, **given)
    console.emit(found.render(format))
    console.notify(f"The runs are in {found.folder}")
