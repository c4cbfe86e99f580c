"""`pithbench compare` and `pithbench baseline`."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated

import typer

import pithbench
from pithbench.cli import console, options


def compare(
    base: Annotated[str, typer.Argument(metavar="BASE", help="A run, or RUN:SPEC.")],
    new: Annotated[
        str | None,
        typer.Argument(metavar="NEW", help="Likewise. Not needed if BASE has two extractors."),
    ] = None,
    shared_pages: Annotated[
        bool,
        typer.Option("--shared-pages", help="Allow pages that were added, removed or changed."),
    ] = False,
    format: options.Format = "text",
    metric: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Judge by this.  [default: the corpus's published one]"),
    ] = None,
    pages: Annotated[
        list[str] | None, typer.Option("--page", metavar="ID", help="Show this page's word diff.")
    ] = None,
    alpha: Annotated[float, typer.Option(help="A drop in the mean counts below this p.")] = 0.05,
    max_mean_drop: Annotated[float, typer.Option(help="Allow a significant drop this big.")] = 0.0,
    max_page_drop: Annotated[float, typer.Option(help="Allow any page this drop.")] = 0.05,
    max_new_failures: Annotated[int, typer.Option(help="Allow this many newly failed pages.")] = 0,
    max_new_leaks: Annotated[int, typer.Option(help="Allow this many new fixture leaks.")] = 0,
    max_new_unstable: Annotated[
        int, typer.Option(help="Allow this many pages whose repeats newly differ.")
    ] = 0,
    max_loss: Annotated[
        float, typer.Option(help="Without gold, allow an output to lose this share.")
    ] = 0.5,
    max_slowdown: Annotated[
        float | None, typer.Option(help="Fail above this ratio of CPU times, such as 1.25.")
    ] = None,
    rerun: Annotated[
        bool,
        typer.Option("--rerun", help="For a word diff, run a baseline's recorded version again."),
    ] = False,
    yes: Annotated[
        bool,
        typer.Option("--yes", help="Let --rerun run more than a built-in extractor's release."),
    ] = False,
) -> None:
    """Show what changed from BASE to NEW. Exit 1 on a regression, and 2 if it cannot tell."""
    given = options.keywords(locals(), "format")
    limits = {each.name: given.pop(each.name, None) for each in fields(pithbench.Gate)}
    comparison = pithbench.compare(gate=pithbench.Gate(**limits), notify=console.notify, **given)
    console.emit(comparison.render(format))
    if not comparison.passed:
        console.notify(comparison.message)
        raise typer.Exit(1 if comparison.violations else 2)


def baseline(
    run: Annotated[Path, typer.Argument(metavar="RUN")],
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace DIR's baseline.")] = False,
) -> None:
    """Save a run as a baseline to commit: small, and free of page text."""
    pithbench.save_baseline(pithbench.load(run), folder, replace=replace)
    console.notify(f"Wrote {folder}")
