"""What a search found, as tables or as data."""

from collections.abc import Iterator

from pithbench.comparison.challenge import what_would_decide
from pithbench.figure import Figure
from pithbench.report.compute.columns import Mask
from pithbench.report.compute.rows import defined
from pithbench.stats import FEW_SITES
from pithbench.storage.files import Json
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table
from pithbench.tuning.search import Search

_VERDICTS = {
    "ahead": "Use these options: they are ahead on the held-out pages.",
    "level": "Keep the SPEC that you gave: the best point is level with it on the held-out pages.",
    "undecided": "Keep the SPEC that you gave: it is undecided whether the best point is ahead.",
    "behind": "Keep the SPEC that you gave: the best point is behind it on the held-out pages.",
}


def tables(found: Search) -> Iterator[Table]:
    yield Table(_verdict(found), [], [], list(_reasons(found)), code=found.best, key="best")
    rows: list[list[Cell]] = [[point.spec, point.value, point.failed] for point in found.points]
    title = f"{found.column.corpus.name}: choosing on {_extent(found, found.split.choosing)}"
    note = "These pages chose the first row, so its figure here is too kind."
    yield Table(title, ["extractor", found.metric, "failed"], rows, [note])


def document(found: Search) -> Json:
    challenge, column = found.challenge, found.column
    signature = column.run.manifest.metrics[found.metric]
    return {
        "best": found.best,
        "held_out": _figure(found.held_out) | _size(found, found.split.held_out),
        "gain": _figure(found.gain) | {"p": found.gain.p},
        "candidate": {
            "spec": found.candidate,
            "standing": challenge.result,
            "held_out": _figure(found.scores[found.candidate]),
            "gain": _figure(challenge.gain) | {"p": challenge.gain.p},
            "more": challenge.more,
        },
        "held_out_by": "site" if found.split.by_site else "page",
        "start": found.start,
        "corpus": column.corpus.name,
        "metric": found.metric,
        "signature": f"{signature}|corpus:{column.corpus.fingerprint}",
        "version": column.extractor.handshake.version,
        "developed_on_corpus": column.developed_here,
        "chosen_on": _size(found, found.split.choosing),
        "points": [vars(point) | {"value": defined(point.value)} for point in found.points],
    }


def _verdict(found: Search) -> str:
    if found.candidate == found.start:
        return "Keep the SPEC that you gave: no point of the grid beat it."
    return _VERDICTS[found.challenge.result]


def _reasons(found: Search) -> Iterator[str]:
    split, scores = found.split, found.scores
    extent = _extent(found, split.held_out)
    if found.candidate == found.start:
        yield f"On {extent} held out, its {found.metric} is {cells.measure(found.held_out)}."
    else:
        yield (
            f"On {extent} that did not choose it, {found.candidate} has a {found.metric} of "
            f"{cells.measure(scores[found.candidate])}, against "
            f"{cells.measure(scores[found.start])} for {found.start}: a difference of "
            f"{cells.change(found.challenge.gain)}."
        )
    if more := what_would_decide(
        found.challenge.more, "held-out " + ("site" if split.by_site else "page")
    ):
        yield more
    yield "In brackets: 95% interval."
    if not split.by_site:
        yield (
            f"With fewer than {FEW_SITES} sites, pages were held out within each site, so the "
            "answer is about these sites."
            if split.count_sites(split.held_out)
            else "The pages were split one by one, as they have no addresses to tell their sites."
        )
    if found.column.developed_here:
        yield "The extractor was developed on this corpus: expect less on other pages."


def _figure(figure: Figure) -> Json:
    return {"value": defined(figure.value), "low": figure.low, "high": figure.high}


def _size(found: Search, pages: Mask) -> Json:
    return {"pages": int(pages.sum()), "sites": found.split.count_sites(pages) or None}


def _extent(found: Search, pages: Mask) -> str:
    size = _size(found, pages)
    sites = f" of {cells.plural(size['sites'], 'site')}" if size["sites"] else ""
    return cells.plural(size["pages"], "page") + sites
