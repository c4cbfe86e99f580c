"""`pithbench reproduce`: a stored run, made again as it was recorded."""

from pathlib import Path
from typing import Annotated

import typer

from pithbench.cli import options
from pithbench.cli.console import notify, show
from pithbench.cli.progress import progress_bar


def reproduce(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run or a baseline.")],
    out: options.Out = None,
    corpora: options.Moved = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Install and run what it names without asking.")
    ] = False,
    jobs: options.Jobs = None,
    format: options.TextOrJson = "text",
) -> None:
    """Run a stored run again, with its recorded Python and packages.

    It exits 0 if every output is identical, and 1 if not.
    """
    from pithbench import provenance
    from pithbench.provenance.export import plan_lines, reproduction_document, reproduction_tables
    from pithbench.provenance.reproduction import plan
    from pithbench.runs.store.run import load

    steps = plan(load(run).manifest)
    for line in plan_lines(steps):
        notify(line)
    if not yes and any(step.concerns for step in steps) and not _agrees():
        notify(f"pithbench: nothing was installed or run; if you trust {run}, pass --yes")
        raise typer.Exit(2)
    with progress_bar() as observer:
        found = provenance.reproduce(
            run, out=out, corpora=corpora or (), jobs=jobs, yes=True, observer=observer
        )
    show(reproduction_tables(found), format, reproduction_document(found))
    if not found.identical:
        raise typer.Exit(1)


def _agrees() -> bool:
    try:
        return typer.confirm("Go on?", err=True)
    except typer.Abort:  # Nobody is there to answer.
        notify("")
        return False
