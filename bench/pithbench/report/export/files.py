"""Write a report to files, in any format."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from pithbench.errors import InputError
from pithbench.report.compute.model import Findings
from pithbench.report.export.data import render_report
from pithbench.report.export.per_page import page_scores_csv, predictions
from pithbench.report.views import causes
from pithbench.report.views.choice import chosen_tables
from pithbench.runs.store.inputs import input_paths
from pithbench.runs.store.manifest import RUN
from pithbench.storage.writing import output, require_apart, write_output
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
    own = [run.path / name for run in report.runs for name in (RUN.file, *RUN.contents)]
    if any(out.resolve().is_relative_to(path.resolve()) for path in own):
        raise InputError(f"{out} is part of the run; write the report elsewhere")
    check_choice(format, tables, columns, split)
    inputs = _inputs(report, out)
    if format == "html":
        from pithbench.report.export.html import write_html

        require_apart(out / "index.html" if out.is_dir() else out, inputs)
        return [write_html(report, out, with_causes=bool(tables))]
    # No file takes its place before all of them are made.
    written = []
    with ExitStack() as drafts:
        for path, content in _files(report, format, out, tables, columns, split):
            write_output(drafts.enter_context(output(path, inputs)), content)
            written.append(path)
    return written


def _inputs(report: Findings, out: Path) -> list[Path]:
    """A run may be stored within its corpus's folder, and its reports within the run."""
    homes = [run.path.resolve() for run in report.runs]
    homes = [home for home in homes if out.resolve().is_relative_to(home)]
    paths = input_paths(report.runs)
    return [p for p in paths if not any(home.is_relative_to(p.resolve()) for home in homes)]


def _files(
    report: Findings,
    format: str,
    out: Path,
    tables: Sequence[str],
    columns: Sequence[str],
    split: bool,
) -> Iterator[tuple[Path, str | bytes | Iterable[str]]]:
    if not (split or format in (*PICTURES, *PREDICTIONS)):
        if out.is_dir():
            remedy = ", or add --split for a file for each table" * (format in SUFFIXES)
            raise InputError(f"{out} is a folder; name a file for the {format} report{remedy}")
        if format == "pages":
            yield out, page_scores_csv(report)
        else:
            yield out, render_report(report, format, tables, columns)
    elif out.is_file() or (split and out.suffix.lower() in SUFFIXES.values()):
        option = "--split" if split else f"--format {format}"
        raise InputError(f"{option} writes several files; name a folder, not {out}")
    elif split:
        for name, text in render_each(chosen_tables(report, tables, columns), format).items():
            yield out / (name + SUFFIXES[format]), text
    elif format in PICTURES:
        from pithbench.report.export.plots import pictures

        yield from ((out / name, picture) for name, picture in pictures(report, format))
    else:
        yield from ((out / name, lines) for name, lines in predictions(report, format))


def check_choice(format: str, tables: Sequence[str], columns: Sequence[str], split: bool) -> None:
    """The HTML report has all the other tables anyway, and may be asked for `causes`."""
    adds_causes = format == "html" and [name.lower() for name in tables] == [causes.KEY]
    if (columns or (tables and not adds_causes)) and format not in FORMATS:
        raise InputError(f"--table and --column need one of the formats {', '.join(FORMATS)}")
    if split and format not in SUFFIXES:
        raise InputError(f"--split needs one of the formats {', '.join(SUFFIXES)}")
