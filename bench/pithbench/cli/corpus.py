"""`pithbench corpus`: list the named corpora, and fetch the public ones."""

from pathlib import Path
from typing import Annotated

import typer

from pithbench.cli.console import emit, notify, show
from pithbench.tables.table import Cell, Table

app = typer.Typer(help="List, fetch and check corpora.", no_args_is_help=True)


@app.command("list")
def list_corpora() -> None:
    """Show the named corpora, with their licences and credits."""
    from pithbench_corpora import CATALOG, is_fetched

    contents: list[list[Cell]] = []
    credits: list[list[Cell]] = []
    for name, entry in CATALOG.items():
        state = "fetched" if entry.pin else "built in"
        if entry.pin and not is_fetched(name):
            state = f"not fetched ({entry.pin.megabytes}+ MB)"
        contents.append([name, entry.pages, state, entry.about])
        source = f" ({entry.pin.repository})" if entry.pin else ""
        credits.append([name, entry.licence, entry.credit + source])
    tables = [
        Table("Corpora", ["corpus", "pages", "state", "content"], contents),
        Table("Licences and credits", ["corpus", "licence", "credit"], credits),
    ]
    show(tables)


@app.command("fetch")
def fetch_corpus(
    name: Annotated[str, typer.Argument(help="A public corpus of `pithbench corpus list`.")],
    source: Annotated[
        Path | None,
        typer.Option("--from", help="Import this archive or clone instead of downloading."),
    ] = None,
) -> None:
    """Put a public corpus into the cache, checked by its fingerprint."""
    from pithbench.tables.escape import terminal
    from pithbench_corpora import CATALOG, fetch

    folder = fetch(name, source, notify)
    entry = CATALOG[name]
    emit(terminal(f"{name}: {entry.pages} pages, fingerprint checked, in {folder}"))
    emit(f"Credit: {entry.credit}. Licence: {entry.licence}.")
