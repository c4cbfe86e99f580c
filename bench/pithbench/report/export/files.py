"""Write a report to files, in any format."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pithbench.errors import InputError
from pithbench.report.compute.model import Findings
from pithbench.report.export.data import render_report
from pithbench.report.export.per_page import page_scores_csv, write_predictions
from pithbench.report.views.choice import chosen_tables
from pithbench.runs.store.manifest import RUN
from pithbench.runs.store.run import FOLDERS, OUTPUTS
from pithbench.tables.formats import FORMATS, PICTURES, SUFFIXES
from pithbench.tables.render import render_each

PREDICTIONS = ("aeb", "wcxb")


def write_report(
    report: Findings,
    format: str,
    out: Path,
    tables: Sequence[str] = (),
    columns: Sequence[str] = (),
    split: bool = False,
) -> list[Path]:
    own = [run.path / name for run in report.runs for name in (RUN.file, OUTPUTS, *FOLDERS)]
    if any(out.resolve().is_relative_to(path.resolve()) for path in own):
        raise InputError(f"{out} is part of the run; write the report elsewhere")
    check_choice(format, bool(tables or columns), split)
    if format == "html":
        from pithbench.report.export.html import write_html

        return [write_html(report, out)]
    if format in PICTURES:
        from pithbench.report.export.plots import write_plots

        return write_plots(report, out, format)
    if format in PREDICTIONS:
        return write_predictions(report, out, format)
    if split:
        if out.is_file() or out.suffix.lower() in SUFFIXES.values():
            raise InputError(f"--split writes several files; name a folder, not {out}")
        each = render_each(chosen_tables(report, tables, columns), format)
        return [_write(out / (name + SUFFIXES[format]), [text]) for name, text in each.items()]
    if out.is_dir():
        remedy = ", or add --split for a file for each table" * (format in SUFFIXES)
        raise InputError(f"{out} is a folder; name a file for the {format} report{remedy}")
    if format == "pages":
        return [_write(out, page_scores_csv(report))]
    return [_write(out, [render_report(report, format, tables, columns)])]


def check_choice(format: str, chosen: bool, split: bool) -> None:
    if chosen and format not in FORMATS:
        raise InputError(f"--table and --column need one of the formats {', '.join(FORMATS)}")
    if split and format not in SUFFIXES:
        raise InputError(f"--split needs one of the formats {', '.join(SUFFIXES)}")


def _write(path: Path, parts: Iterable[str]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(parts)
    return path
