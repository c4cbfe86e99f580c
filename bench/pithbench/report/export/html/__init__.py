"""The HTML report: tables, plots and a page explorer, in static files that work offline."""

import base64
import hashlib
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from pithbench.errors import InputError
from pithbench.report.compute.model import Findings, Section
from pithbench.report.export.html import explorer
from pithbench.report.export.plots import section_plots
from pithbench.report.export.plots.style import image
from pithbench.report.views.outline import section_tables
from pithbench.report.views.provenance import command_table
from pithbench.score.text import WORD_PATTERN
from pithbench.tables import escape
from pithbench.tables.table import cell_text

__all__ = ["write_html"]

_SIGNATURE = b'<meta name="generator" content="pithbench">'
_HEAD_BYTES = 500
_SCRIPTS = ("dom.js", "marks.js", "detail.js", "list.js")


def write_html(report: Findings, out: Path) -> Path:
    """Write the report to `out`, a folder or a name that ends in .html. Returns the file to open.

    The pages' texts go into a folder beside that file, and each is loaded only when opened.
    """
    index = out if out.suffix.lower() in (".html", ".htm") else out / "index.html"
    details = index.with_name(f"{index.stem}-pages")
    _require_ours(index, details)
    corpora = [section for section in report.sections if not section.slice]
    page = _render(report, corpora, details.name)

    index.parent.mkdir(parents=True, exist_ok=True)
    index.write_text(page, encoding="utf-8", errors="backslashreplace", newline="\n")
    for stale in explorer.detail_files(details):
        stale.unlink()
    for number, section in enumerate(corpora):
        explorer.write_details(section, number, details)
    return index


def _require_ours(index: Path, details: Path) -> None:
    """Only an earlier report may be replaced."""
    if index.is_file():
        with index.open("rb") as stream:
            foreign = None if _SIGNATURE in stream.read(_HEAD_BYTES) else index
    else:
        foreign = next((path for path in (index, details) if path.exists()), None)
    if index.parent.is_file():
        foreign = index.parent
    if foreign:
        raise InputError(f"{foreign} exists and is not part of a report; choose another --out")


def _render(report: Findings, corpora: list[Section], details: str) -> str:
    assets = files(__name__) / "assets"
    script = "\n".join((assets / name).read_text("utf-8") for name in _SCRIPTS)
    style = (assets / "report.css").read_text("utf-8")
    environment = Environment(
        loader=PackageLoader(__name__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(cell=cell_text, printable=escape.terminal, csp_hash=_csp_hash)
    return environment.get_template("report.html").render(
        report=report,
        corpora=corpora,
        tables=section_tables,
        plots=lambda section: _plots(report, section),
        command=command_table(report),
        script=script,
        style=style,
        data={
            "folder": details,
            "wordPattern": WORD_PATTERN,
            "corpora": [explorer.listing(section) for section in corpora],
        },
    )


def _plots(report: Findings, section: Section) -> list[tuple[str, str]]:
    """Each plot's title, and its SVG in base 64. As an image, an SVG can run nothing."""
    return [
        (figure.get_suptitle(), base64.b64encode(image(figure, "svg")).decode())
        for _, figure in section_plots(report, section)
    ]


def _csp_hash(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
