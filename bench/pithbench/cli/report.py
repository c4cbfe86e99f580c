"""`pithbench report`."""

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
) -> None:
    """Print or export the figures of stored runs."""
    from pithbench.report.export.files import PREDICTIONS, write_report

    suffix = out.suffix.lower() if out else ""
    if format is None and suffix[1:] in PICTURES:
        raise InputError(f"there are several plots; use --format {suffix[1:]} --out FOLDER")
    kind = format or _BY_SUFFIX.get(suffix, "text")
    summary = pithbench.summarize(*runs, by=by, where=tags.parse_where(where or ()))
    written = []
    if out is None and kind in ("html", *PICTURES, *PREDICTIONS):
        out = runs[0] / "report"
    if out is not None:
        written += write_report(summary, kind, out)
    elif kind == "pages":
        from pithbench.report.export.per_page import page_scores_csv

        for lines in page_scores_csv(summary):
            console.emit(lines)
    else:
        console.emit(summary.render(kind))
    if plots:
        folder = runs[0] / "report" if out is None else out if out.is_dir() else out.parent
        written += write_report(summary, plots, folder)
    for path in written:
        console.notify(f"Wrote {path}")
