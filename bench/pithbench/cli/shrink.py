"""`pithbench shrink`: a small page that shows the same fault."""

import sys
from dataclasses import replace
from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from pithbench.cli import options
from pithbench.cli.console import notify
from pithbench.errors import InputError
from pithbench.tables import escape


def shrink(
    source: options.Page,
    specs: Annotated[
        list[str],
        typer.Option("--extractor", "-e", metavar="SPEC", help="Give two to keep a disagreement."),
    ],
    leaks: Annotated[str | None, typer.Option(help="Text that must stay in the output.")] = None,
    loses: Annotated[str | None, typer.Option(help="Text that must stay out of it.")] = None,
    breaks: Annotated[
        str | None, typer.Option(help="Text of a table, code or the like that loses its form.")
    ] = None,
    writes: Annotated[
        str | None, typer.Option(help="Characters that must stay in the output, marks included.")
    ] = None,
    output: options.Output = "text",
    out: Annotated[Path | None, typer.Option(help="A new file. [default: stdout]")] = None,
    case: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add the result, with its gold, to this corpus of cases."),
    ] = None,
    url: options.Url = None,
    budget_s: Annotated[
        float, typer.Option("--budget", min=0, help="Seconds to search for.")
    ] = 60.0,
    timeout_s: Annotated[
        float, typer.Option("--timeout", min=0.001, help="Seconds for one trial.")
    ] = 60.0,
) -> None:
    """Reduce a page to a small one that shows the same fault.

    With gold and no quoted text, it keeps the worst fault.
    """
    given = options.keywords(locals(), "source", "out", "case", "url")
    from pithbench.runs.store.inputs import input_paths
    from pithbench.shrink.case import NO_VERDICT, add_case, case_index
    from pithbench.shrink.session import shrink as shrink_page
    from pithbench.shrink.worst import can_judge
    from pithbench.storage.writing import require_apart, write_output
    from pithbench_corpora import find_page

    if out and out.exists():
        raise InputError(f"{out} exists already: delete it, or give another --out")
    if out and not out.parent.is_dir():
        raise InputError(f"there is no folder {out.parent}: make it, or give another --out")
    index = case and case_index(case)
    if index:
        require_apart(index, input_paths(specs=specs))
    page = find_page(source, notify)
    page = replace(page, url=url or page.url)
    is_quoted = any(text is not None for text in (leaks, loses, breaks, writes))
    if index and not (is_quoted or can_judge(page.gold) or output == "markdown"):
        raise InputError(NO_VERDICT)
    html = page.read()
    result = shrink_page(html, url=page.url, gold=page.gold, notify=notify, **given)
    if not result.confirmed:
        notify("pithbench: a fresh process does not show it on the small page, so none is written")
        notify("The extractor's answer depends on chance or on earlier pages; see `pithbench run`.")
        raise typer.Exit(1)
    data = result.data
    if out:
        write_output(out, data)
    elif not index and sys.stdout.isatty():
        sys.stdout.write("\n".join(map(escape.terminal, result.html.split("\n"))) + "\n")
    elif not index:
        sys.stdout.buffer.write(data)
    if index:
        name = add_case(index, page, result)
        markdown = " --output markdown" * (output == "markdown" or breaks is not None)
        notify(f"Added the case {name}. Run the cases: pithbench run {quote(str(case))}{markdown}")
    notify(
        f"From {len(html.encode()):,} to {len(data):,} bytes in {result.seconds:.1f} s "
        f"and {result.trials:,} trials; checked in a fresh process."
    )
    if not result.finished:
        notify("The time ran out: a larger --budget may give a smaller page.")
