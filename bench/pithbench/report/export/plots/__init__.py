"""The plots of a report."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from pithbench.report.compute.model import Findings, Section
from pithbench.report.export.plots import grids, history, ranges, scatter
from pithbench.report.export.plots.parts import Looks
from pithbench.report.export.plots.style import looks, save, styled
from pithbench.tables.formats import PICTURES, check_format

__all__ = ["write_plots"]

_LONGEST_STEM = 100


def write_plots(report: Findings, folder: Path, format: str = "svg") -> list[Path]:
    """Save each plot that the data supports as CORPUS-PLOT.FORMAT: svg, png or pdf."""
    check_format(format, PICTURES)
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    seen: Counter[str] = Counter()
    for section in report.sections:
        for name, figure in section_plots(report, section):
            stem = re.sub(r"\W+", "-", f"{section.corpus.name} {name}".lower())
            stem = stem[-_LONGEST_STEM:].strip("-")
            seen[stem] += 1
            suffix = f".{seen[stem]}.{format}" if seen[stem] > 1 else f".{format}"
            paths.append(folder / (stem + suffix))
            save(figure, paths[-1])
    return paths


def section_plots(report: Findings, section: Section) -> list[tuple[str, Figure]]:
    """The plots of a whole corpus, by name. Its slices have none of their own, but share one."""
    if section.slice:
        return []
    palette = looks({row.label for each in report.sections for row in each.rows})
    slices = [s for s in report.sections if s.slice and s.corpus.name == section.corpus.name]
    with styled():
        return [(name, figure) for name, figure in _plots(section, slices, palette) if figure]


def _plots(
    section: Section, slices: list[Section], palette: Looks
) -> Iterator[tuple[str, Figure | None]]:
    yield "f1", ranges.intervals(section, palette)
    yield "precision-recall", scatter.precision_recall(section, palette)
    yield "quality-cpu", scatter.quality_cpu(section, palette)
    yield "pages", ranges.distributions(section, palette)
    tag = slices[0].slice[0] if slices and slices[0].slice else None
    if tag:
        yield f"by-{tag}", grids.by_slice(section, tag, slices)
    if tag != "type":
        yield "by-type", grids.by_type(section)
    yield "places", grids.places(section)
    for rows in section.history:
        yield f"history-{rows[0].name}", history.versions(section, rows, palette)
