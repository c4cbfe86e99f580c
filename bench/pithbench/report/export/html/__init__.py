"""The HTML report: tables, plots and a page explorer, in static files that work offline."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pithbench.errors import InputError
from pithbench.report.compute.model import Findings, Section
from pithbench.report.export.html.bundle import data_url, render_page
from pithbench.report.export.html.causes import ListedCauses, listed_causes
from pithbench.report.export.html.details import Gathered, keep_other_files, write_details
from pithbench.report.export.html.listing import listing
from pithbench.report.export.plots import section_plots
from pithbench.report.export.plots.style import image
from pithbench.report.views.answer import answer
from pithbench.report.views.meanings import meaning
from pithbench.report.views.outline import section_tables
from pithbench.report.views.provenance import command_table
from pithbench.score.text import WORD_PATTERN
from pithbench.storage.writing import output, write_output
from pithbench.tables.table import cell_text

__all__ = ["write_html"]

_SIGNATURE = b'<meta name="generator" content="pithbench">'
_HEAD_BYTES = 500


@dataclass(frozen=True)
class _Picture:
    """A plot for each width of screen. As an image, an SVG can run nothing."""

    title: str
    wide: str
    narrow: str


def write_html(report: Findings, out: Path, *, with_causes: bool = False) -> Path:
    """Write the report to `out`, a folder or a name that ends in .html. Returns the file to open.

    The pages' texts go into a folder beside that file, and each is loaded only when opened.
    A large report has the table `causes` only `with_causes`.
    """
    index = out if out.suffix.lower() in (".html", ".htm") else out / "index.html"
    details = index.with_name(f"{index.stem}-pages")
    _require_ours(index, details)
    causes = [listed_causes(section, with_causes) for section in report.corpora]
    with output(index) as index_draft, output(details) as folder:
        keep_other_files(details, folder)
        gathered = [write_details(each, at, folder) for at, each in enumerate(report.corpora)]
        write_output(index_draft, _render(report, gathered, causes, details.name))
    return index


def _require_ours(index: Path, details: Path) -> None:
    """Only an earlier report may be replaced."""
    if index.is_file():
        with index.open("rb") as stream:
            foreign = None if _SIGNATURE in stream.read(_HEAD_BYTES) else index
    else:
        foreign = next((path for path in (index, details) if path.exists()), None)
    if details.is_file():
        foreign = details
    if index.parent.is_file():
        foreign = index.parent
    if foreign:
        raise InputError(f"{foreign} exists and is not part of a report; choose another --out")


def _render(
    report: Findings, gathered: list[Gathered], causes: list[ListedCauses], folder: str
) -> str:
    context = {
        "report": report,
        "corpora": report.corpora,
        "answer": answer,
        "frozenset": frozenset,
        "tables": section_tables,
        "pictures": [_pictures(report, section) for section in report.corpora],
        "causes": causes,
        "command": command_table(report),
        "data": {
            "folder": folder,
            "wordPattern": WORD_PATTERN,
            "corpora": list(map(listing, report.corpora, gathered, causes)),
        },
    }
    return render_page(
        __name__, "report", context, cell=cell_text, meaning=meaning, split_at_ids=_split_at_ids
    )


def _pictures(report: Findings, section: Section) -> list[_Picture]:
    wide = section_plots(report, section)
    narrow = dict(section_plots(report, section, narrow=True))
    return [
        _Picture(
            plot.get_suptitle(),
            *(data_url("image/svg+xml", image(each, "svg")) for each in (plot, narrow[name])),
        )
        for name, plot in wide
    ]


def _split_at_ids(text: str, ids: frozenset[str]) -> Iterator[tuple[str, bool]]:
    """A cell in parts, and whether each is a page's id. In a list, an id starts its entry."""
    longest, done = max(map(len, ids), default=0), 0
    for entry in re.finditer(r"^|, |; ", text) if ids else ():
        start = entry.end()
        ends = re.finditer(r"[,;/ ]|\Z", text[start : start + longest + 1])
        found = [name for end in ends if (name := text[start : start + end.start()]) in ids]
        if found and start >= done:
            yield text[done:start], False
            yield found[-1], True
            done = start + len(found[-1])
    yield text[done:], False
