"""`pithbench bisect`: the version at which one page's output changed."""

from typing import Annotated

import typer

from pithbench.cli import options
from pithbench.cli.console import notify, show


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
    url: options.Url = None,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds for each version.")] = 60.0,
) -> None:
    """Find the release or commit at which a page's output changed.

    For commits, name the repository: -e NAME@git+URL or -e NAME@FOLDER.
    It exits 1 if the output did not change.
    """
    from pithbench import provenance
    from pithbench.provenance.export import bisection_document, bisection_tables

    found = provenance.bisect(
        page, spec, first, last, url=url, output=output, timeout=timeout, notify=notify
    )
    show(bisection_tables(found), format, bisection_document(found))
    if found.cause is None:
        raise typer.Exit(1)
