"""`pithbench shrink`: a small page that shows the same fault."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pithbench.cli.console import notify
from pithbench.errors import InputError
from pithbench.tables import escape


def shrink(
    file: Annotated[Path, typer.Argument(help="An HTML file, which may be gzipped.")],
    specs: Annotated[
        list[str],
        typer.Option("--extractor", "-e", metavar="SPEC", help="Give two to keep a disagreement."),
    ],
    leaks: Annotated[str | None, typer.Option(help="Text that must stay in the output.")] = None,
    loses: Annotated[str | None, typer.Option(help="Text that must stay out of it.")] = None,
    out: Annotated[Path | None, typer.Option(help="A new file. [default: stdout]")] = None,
    url: Annotated[str | None, typer.Option(help="The page's address.")] = None,
    budget: Annotated[float, typer.Option(min=0, help="Seconds to search for.")] = 60.0,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds for one trial.")] = 60.0,
) -> None:
    """Reduce a page to a small one that shows the same fault."""
    from pithbench.shrink import shrink as shrink_page
    from pithbench_corpora import read_html

    if out and out.exists():
        raise InputError(f"{out} exists already: delete it, or give another --out")
    if out and not out.parent.is_dir():
        raise InputError(f"there is no folder {out.parent}: make it, or give another --out")
    html = read_html(file)
    result = shrink_page(
        html,
        specs,
        leaks=leaks,
        loses=loses,
        url=url,
        budget_s=budget,
        timeout_s=timeout,
        notify=notify,
    )
    if not result.confirmed:
        notify("pithbench: a fresh process does not show it on the small page, so none is written")
        notify("The extractor's answer depends on chance or on earlier pages; see `pithbench run`.")
        raise typer.Exit(1)
    # A byte order mark outranks whatever encoding the page still declares, or no longer does.
    data = result.html.encode("ascii" if result.html.isascii() else "utf-8-sig")
    if out:
        with out.open("xb") as stream:
            stream.write(data)
    elif sys.stdout.isatty():
        sys.stdout.write("\n".join(map(escape.terminal, result.html.split("\n"))) + "\n")
    else:
        sys.stdout.buffer.write(data)
    notify(
        f"From {len(html.encode()):,} to {len(data):,} bytes in {result.seconds:.1f} s "
        f"and {result.trials:,} trials; checked in a fresh process."
    )
    if not result.finished:
        notify("The time ran out: a larger --budget may give a smaller page.")
