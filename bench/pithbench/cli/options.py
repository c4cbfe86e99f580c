"""Options that several commands share."""

from typing import Annotated, Literal

import typer

Format = Annotated[
    Literal["text", "markdown", "csv", "json", "latex"],
    typer.Option(case_sensitive=False, help="How to print the result."),
]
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
        help="Also score rouge-lsum, edit-similarity, title-accuracy or author-accuracy.",
    ),
]
