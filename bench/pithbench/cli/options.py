"""Options that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from pithbench.tables.formats import TableFormat
from pithbench.tags import parse_where

Format = Annotated[TableFormat, typer.Option(case_sensitive=False, help="How to print the result.")]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Pages at a time.  [default: all cores]")
]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="TAG=VALUE",
        help="Only pages with this tag. Repeat it for more values or more tags.",
    ),
]
By = Annotated[
    str | None,
    typer.Option(metavar="TAG", help="Add tables for each value of a tag: type, language, yours."),
]
Metrics = Annotated[
    list[str] | None,
    typer.Option(
        "--metric",
        metavar="NAME",
        help="Also score rouge-lsum, edit-similarity, title-accuracy, author-accuracy, "
        "date-accuracy, table-teds or tokens.",
    ),
]
TextOrJson = Annotated[
    Literal["text", "json"], typer.Option(case_sensitive=False, help="JSON has every detail.")
]
_EXTRACTOR = typer.Option("--extractor", "-e", metavar="SPEC", help="See `pithbench extractors`.")
Spec = Annotated[str, _EXTRACTOR]
Specs = Annotated[list[str] | None, _EXTRACTOR]
Rules = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Site rules that give gold to the pages that have none."),
]
Limit = Annotated[
    int | None, typer.Option(metavar="N", help="Only the first N pages of each corpus.")
]
Sample = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="Only N pages of each corpus, spread over its sites; always the same N."
    ),
]
RetryFailed = Annotated[
    bool, typer.Option("--retry-failed", help="Try the pages again that failed last time.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="FIELD=NAME", help="What a table calls a column, as in html=body."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")
]
Memory = Annotated[
    int | None,
    typer.Option(
        "--memory",
        metavar="MB",
        help="For all workers together.  [default: 3/4 of the machine's memory]",
    ),
]
Page = Annotated[
    str,
    typer.Argument(
        metavar="PAGE", help="An HTML file, or CORPUS:ID, where the start of an id will do."
    ),
]
Output = Annotated[
    Literal["text", "markdown"],
    typer.Option(case_sensitive=False, help="What to ask each extractor for."),
]
Url = Annotated[str | None, typer.Option(help="The page's address.")]
Timeout = Annotated[float, typer.Option(metavar="S", help="Seconds for one page.")]


def keywords(arguments: Mapping[str, Any], *own: str) -> dict[str, Any]:
    """A command's `locals()` as keyword arguments of the API, but for those that are its `own`.

    The two name them alike. An option that was not given is left to the API's default.
    """
    from pithbench_corpora import parse_columns

    parsers = {"where": parse_where, "columns": parse_columns}
    given = ((k, v) for k, v in arguments.items() if k not in own and v is not None)
    return {name: parsers[name](value) if name in parsers else value for name, value in given}


Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where the results are stored.  [default: in the cache]"),
]
Moved = Annotated[
    list[str] | None,
    typer.Option("--corpus", metavar="PATH", help="Where each of the run's corpora is, if moved."),
]
