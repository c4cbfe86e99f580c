"""`pithbench report`."""

import warnings
from pathlib import Path
from typing import Annotated, Literal

import typer

import pithbench
from pithbench import tags
from pithbench.cli import console, options
from pithbench.errors import InputError
from pithbench.tables.formats import PICTURES, PictureFormat, TableFormat

ReportFormat = Literal[TableFormat, "pages", "html", PictureFormat, "aeb", "wcxb"]

_BY_SUFFIX = {".md": "markdown", ".csv": "csv", ".json": "json", ".tex": "latex", ".html": "html"}


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Runs or baselines.")],
    format: Annotated[
        ReportFormat | None,
        typer.Option(
            case_sensitive=False,
            metavar="FORMAT",
            help="Tables: text, markdown, csv, json, latex. Per-page scores as CSV: pages. "
            "The explorer: html. Plots: svg, png, pdf. Predictions for a corpus's own scorer: "
            "aeb, wcxb.  [default: by the ending of --out, else text]",
        ),
    ] = None,
    by: options.By = None,
    where: options.Where = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A file; for plots and predictions, a folder."),
    ] = None,
    plots: Annotated[
        PictureFormat | None,
        typer.Option(case_sensitive=False, help="Also draw the plots, beside --out."),
    ] = None,
    tables: Annotated[
        list[str] | None,
        typer.Option(
            "--table",
            "--tables",
            metavar="NAME,…",
            help="Only these tables: answer, quality, structure, block-leak, causes…",
        ),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column",
            "--columns",
            metavar="NAME,…",
            help="One table of these figures: word-f1, cpu-ms… With --table, trims its columns.",
        ),
    ] = None,
    split: Annotated[
        bool, typer.Option("--split", help="Write each table to its own file in the folder --out.")
    ] = False,
    resample: Annotated[
        Literal["sites", "pages"] | None,
        typer.Option(
            case_sensitive=False,
            help="sites asks about other sites than these; pages ignores sites.  "
            "[default: sites if there are 20 or more, else the pages within each]",
        ),
    ] = None,
    margin: Annotated[
        float | None,
        typer.Option(
            metavar="LOSS",
            help="An extractor that surely loses less to the best is level.  [default: 0.02]",
        ),
    ] = None,
) -> None:
    """Print or export the figures of stored runs."""
    from pithbench.report.export.files import PREDICTIONS, check_choice
    from pithbench.stats import MARGIN

    suffix = out.suffix.lower() if out else ""
    if format is None and suffix[1:] in PICTURES:
        raise InputError(f"there are several plots; use --format {suffix[1:]} --out FOLDER")
    kind = format or _BY_SUFFIX.get(suffix, "text")
    chosen = {"tables": tables or [], "columns": columns or []}
    check_choice(kind, split=split, **chosen)
    wanted = tags.parse_where(where or ())
    margin = MARGIN if margin is None else margin
    summary = pithbench.summarize(*runs, by=by, where=wanted, resample=resample, margin=margin)
    written = []
    if out is None and (split or kind in ("html", *PICTURES, *PREDICTIONS)):
        out = runs[0] / "report"
    with warnings.catch_warnings(record=True) as warned:
        if out is not None:
            written += summary.write(kind, out, split=split, **chosen)
        elif kind == "pages":
            from pithbench.report.export.per_page import page_scores_csv

            for lines in page_scores_csv(summary):
                console.emit(lines)
        else:
            console.emit(summary.render(kind, **chosen))
        if plots:
            folder = runs[0] / "report" if out is None else out if out.is_dir() else out.parent
            written += summary.write(plots, folder)
    for message in dict.fromkeys(str(warning.message) for warning in warned):
        console.notify(f"pithbench: {message}")
    for path in written:
        console.notify(f"Wrote {path}")
