"""`pithbench bisect`: the version at which one page's output changed."""

import json
from typing import Annotated

import typer

from pithbench.cli import options
from pithbench.cli.console import emit, notify


def bisect(
    page: options.Page,
    spec: options.Spec,
    first: Annotated[
        str, typer.Option("--from", metavar="VERSION", help="The older release or commit.")
    ],
    last: Annotated[
        str, typer.Option("--to", metavar="VERSION", help="The newer release or commit.")
    ],
    format: options.TextOrJson = "text",
    output: options.Output = "text",
    url: Annotated[str | None, typer.Option(help="The page's address.")] = None,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds for each version.")] = 60.0,
) -> None:
    """Find the release or commit at which a page's output changed.

    For commits, name the repository: -e NAME@git+URL or -e NAME@FOLDER.
    It exits 1 if the output did not change.
    """
    from pithbench import provenance
    from pithbench.provenance.export import bisection_document, bisection_tables
    from pithbench.tables.render import render

    found = provenance.bisect(
        page, spec, first, last, url=url, output=output, timeout=timeout, notify=notify
    )
    if format == "json":
        emit(json.dumps(bisection_document(found), indent=2))
    else:
        emit(render(bisection_tables(found), "text"))
    if found.cause is None:
        raise typer.Exit(1)
