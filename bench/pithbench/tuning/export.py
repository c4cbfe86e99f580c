"""What a search found, as tables or as data."""

from collections.abc import Iterator

from pithbench.report.compute.columns import Mask
from pithbench.report.compute.model import ALPHA
from pithbench.report.compute.rows import defined
from pithbench.storage.files import Json
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table
from pithbench.tuning.search import Search


def tables(found: Search) -> Iterator[Table]:
    rows: list[list[Cell]] = [[point.spec, point.value, point.failed] for point in found.points]
    title = f"{found.column.corpus.name}: choosing on {_extent(found, found.split.choosing)}"
    note = "These pages chose the best, so its figure here is too kind."
    yield Table(title, ["extractor", found.metric, "failed"], rows, [note])
    yield Table("Best", [], [], list(_answer(found)), code=found.best)


def document(found: Search) -> Json:
    held_out, gain, column = found.held_out, found.gain, found.column
    signature = column.run.manifest.metrics[found.metric]
    return {
        "best": found.best,
        "held_out": {"value": defined(held_out.value), "low": held_out.low, "high": held_out.high}
        | _size(found, found.split.held_out),
        "gain": {"value": defined(gain.value), "low": gain.low, "high": gain.high, "p": gain.p},
        "start": found.start,
        "corpus": column.corpus.name,
        "metric": found.metric,
        "signature": f"{signature}|corpus:{column.corpus.fingerprint}",
        "version": column.extractor.handshake.version,
        "developed_on_corpus": column.developed_here,
        "chosen_on": _size(found, found.split.choosing),
        "points": [vars(point) | {"value": defined(point.value)} for point in found.points],
    }


def _answer(found: Search) -> Iterator[str]:
    gain = found.gain
    yield (
        f"On {_extent(found, found.split.held_out)} that did not choose it, the best SPEC scores "
        f"{cells.measure(found.held_out)} in {found.metric}."
    )
    if found.best == found.start:
        yield "No point of the grid beat the SPEC that you gave."
    else:
        sure = "unlikely to be chance" if gain.p < ALPHA else "within chance"
        yield (
            f"Against {found.start} there, the difference is {cells.change(gain)}, which is {sure} "
            f"(p {cells.p_value(gain.p)})."
        )
    yield "In brackets: 95% interval."
    if not found.split.by_site:
        yield "The pages were split one by one, as their addresses do not show two sites."
    if found.column.developed_here:
        yield "The extractor was developed on this corpus: expect less on other pages."


def _size(found: Search, pages: Mask) -> Json:
    sites = len(set(found.split.units[pages].tolist())) if found.split.by_site else None
    return {"pages": int(pages.sum()), "sites": sites}


def _extent(found: Search, pages: Mask) -> str:
    size = _size(found, pages)
    sites = f" of {cells.plural(size['sites'], 'site')}" if size["sites"] else ""
    return cells.plural(size["pages"], "page") + sites
