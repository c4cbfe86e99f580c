"""The plots of a report."""

import re
from collections import Counter
from collections.abc import Iterator

from matplotlib.figure import Figure

from pithbench.report.compute.model import STRUCTURE, Findings, Section
from pithbench.report.export.plots import grids, history, ranges, scatter
from pithbench.report.export.plots.parts import Canvas
from pithbench.report.export.plots.style import image, looks, styled

_LONGEST_STEM = 100


def pictures(report: Findings, format: str) -> Iterator[tuple[str, bytes]]:
    """Each plot that the data supports, as a file named CORPUS-PLOT.FORMAT."""
    seen: Counter[str] = Counter()
    for section in report.sections:
        for name, figure in section_plots(report, section):
            stem = re.sub(r"\W+", "-", f"{section.corpus.name} {name}".lower())
            stem = stem[-_LONGEST_STEM:].strip("-")
            seen[stem] += 1
            suffix = f".{seen[stem]}.{format}" if seen[stem] > 1 else f".{format}"
            yield stem + suffix, image(figure, format)


def section_plots(
    report: Findings, section: Section, narrow: bool = False
) -> list[tuple[str, Figure]]:
    """The plots of a whole corpus, by name. Its slices have none of their own, but share one."""
    if section.slice:
        return []
    palette = looks({row.label for each in report.sections for row in each.rows})
    slices = report.slices_of(section)
    with styled():
        plots = _plots(Canvas(section, palette, narrow), slices)
        return [(name, figure) for name, figure in plots if figure]


def _plots(canvas: Canvas, slices: list[Section]) -> Iterator[tuple[str, Figure | None]]:
    headline = canvas.section.headline
    for name in canvas.section.rankings:
        yield "f1" if name in ("word-f1", "snippet-f1") else name, ranges.intervals(canvas, name)
    yield "structure-kinds", grids.structure_kinds(canvas)
    yield "precision-recall", scatter.precision_recall(canvas)
    yield "quality-cpu", scatter.quality_cpu(canvas, headline)
    yield "structure-cpu", scatter.quality_cpu(canvas, STRUCTURE)
    yield "pages", ranges.distributions(canvas)
    tag = slices[0].slice[0] if slices and slices[0].slice else None
    for prefix, metric in (("", headline), ("structure-", STRUCTURE)):
        if tag:
            yield f"{prefix}by-{tag}", grids.by_slice(canvas, metric, tag, slices)
        if tag != "type":
            yield f"{prefix}by-type", grids.by_type(canvas, metric)
    yield "places", grids.places(canvas)
    for rows in canvas.section.history:
        yield f"history-{rows[0].name}", history.versions(canvas, rows)
