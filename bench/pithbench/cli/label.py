"""`pithbench label`: make gold in a browser."""

import sys
from contextlib import suppress
from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from pithbench.cli import console


def label(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="From `corpus draft`, or any folder of pages.")
    ],
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Make gold in a browser, by picking each page's blocks."""
    import threading
    import webbrowser

    from pithbench.labelling.folder import Folder
    from pithbench.labelling.server import Server
    from pithbench.workers.processes import Confined

    with Confined() as child, Server(Folder(folder, child), port) as server:
        with suppress(KeyboardInterrupt):
            console.emit(server.address)
            sys.stdout.flush()
            console.notify("Open that address to label the pages. Ctrl-C stops the server.")
            if not no_browser:
                # A browser that runs in the terminal does not return until it is closed.
                threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
            server.serve_forever()
        statuses = [page["status"] for page in server.folder.listing()]
    console.notify(f"{statuses.count('gold')} of {len(statuses)} pages have gold.")
    console.notify(f"To score extractors on them: pithbench run {quote(str(folder))}")
