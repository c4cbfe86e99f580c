"""Write a report to files, in any format."""

from pathlib import Path

from pithbench.errors import InputError
from pithbench.report.compute.model import Findings
from pithbench.report.export.data import render_report
from pithbench.report.export.per_page import page_scores_csv, write_predictions
from pithbench.runs.manifest import RUN
from pithbench.runs.store import FOLDERS, OUTPUTS
from pithbench.tables.formats import PICTURES

PREDICTIONS = ("aeb", "wcxb")


def write_report(report: Findings, format: str, out: Path) -> list[Path]:
    own = [run.path / name for run in report.runs for name in (RUN.file, OUTPUTS, *FOLDERS)]
    if any(out.resolve().is_relative_to(path.resolve()) for path in own):
        raise InputError(f"{out} is part of the run; write the report elsewhere")
    if format == "html":
        from pithbench.report.export.html import write_html

        return [write_html(report, out)]
    if format in PICTURES:
        from pithbench.report.export.plots import write_plots

        return write_plots(report, out, format)
    if format in PREDICTIONS:
        return write_predictions(report, out, format)
    if out.is_dir():
        raise InputError(f"{out} is a folder; name a file for the {format} report")
    parts = page_scores_csv(report) if format == "pages" else [render_report(report, format)]
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(parts)
    return [out]
