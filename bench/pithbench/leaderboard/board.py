"""The leaderboard's figures: each is a mean over the corpora, which all weigh the same."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pithbench import stats
from pithbench.errors import InputError
from pithbench.figure import Figure
from pithbench.report.compute.columns import Column, Floats, load_column, page_sites
from pithbench.report.compute.model import REMOTE, STRUCTURE
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.manifest import ExtractorRecord
from pithbench.runs.store.portable import pathless
from pithbench.runs.store.run import Run
from pithbench.score import METRICS
from pithbench.storage.files import Json

HEADLINE = "word-f1"
RANKED = (HEADLINE, STRUCTURE)
SHOWN = (*RANKED, "block-leak")
LONGEST_NAME = 40

Pages = Mapping[str, Sequence[Json]]  # By corpus.


@dataclass(frozen=True, eq=False)
class Contestant:
    """One extractor's results. `columns` and `positions` are by corpus."""

    label: str
    record: ExtractorRecord
    published: bool
    columns: Mapping[str, Column]
    positions: Mapping[str, NDArray[np.intp]]

    @property
    def unseen(self) -> tuple[str, ...]:
        """The corpora on which it has no †."""
        return tuple(n for n, at in self.positions.items() if not self.columns[n].seen[at].any())

    @property
    def failed(self) -> int:
        return sum(int(self.columns[name].failed[at].sum()) for name, at in self.positions.items())

    @property
    def cpu_ms(self) -> float | None:
        """None where nothing was timed, or where a server does the work."""
        times = [self.columns[name].cost("cpu_ms")[at] for name, at in self.positions.items()]
        if self.record.name == REMOTE or any(np.isnan(own).all() for own in times):
            return None
        return float(np.mean([np.nanmean(own) for own in times]))

    def terms(self, metric: str, corpora: Sequence[str]) -> Floats:
        """A row for each page, NaN without gold, scaled so that each corpus's total is the same."""
        parts = []
        for name in corpora:
            column, at = self.columns[name], self.positions[name]
            own = column.terms[metric][at] if metric in column.terms else np.zeros((len(at), 2))
            total = np.nansum(own[:, 1])
            parts.append(own / total if total else np.full_like(own, np.nan))
        return np.concatenate(parts)

    def value(self, metric: str, corpora: Sequence[str]) -> float:
        terms = self.terms(metric, corpora)
        return float(METRICS[metric].value(terms[~np.isnan(terms[:, 0])].sum(axis=0)))

    def figure(self, metric: str, pages: Pages) -> Figure:
        """The value with its interval, which takes a bootstrap."""
        terms = self.terms(metric, list(pages))
        judged = ~np.isnan(terms[:, 0])
        return stats.estimate(METRICS[metric], terms[judged], _sites(pages)[judged])


@dataclass(frozen=True)
class BoardRow:
    """`figures` and `placings` are by metric. `placings_on_corpus` are of the headline metric.

    A row is placed only among the rows that have no † on any corpus on which it has none, and
    only on those corpora. `cpu_ms` is as on the machine of the published rows.
    """

    entry: Contestant
    figures: Mapping[str, Figure]
    placings: Mapping[str, stats.Placing]
    placings_on_corpus: Mapping[str, stats.Placing]
    cpu_ms: float | None


@dataclass(frozen=True)
class Board:
    """`time_scale` turns this machine's times into those of the published rows."""

    rows: Sequence[BoardRow]
    pages: Pages
    sites: int
    signatures: Mapping[str, str]
    reference: str
    time_scale: float | None
    new: Run | None

    @property
    def page_count(self) -> int:
        return sum(map(len, self.pages.values()))


def build_board(published: Run, reference: str, new: Run | None, specs: Sequence[str]) -> Board:
    """`new` holds `specs` and then the `reference`, on the published pages or some of them."""
    pages = {c.name: list((new or published).pages(c)) for c in (new or published).manifest.corpora}
    entries, scale = list(_entries(published, pages, published=True)), None
    if new:
        _require_same_metrics(published, new)
        here = list(_entries(new, pages, published=False))
        there = next(entry for entry in entries if entry.record.spec == reference)
        if there.cpu_ms and here[-1].cpu_ms:
            scale = there.cpu_ms / here[-1].cpu_ms
        entries += [entry for entry in here if entry.record.spec in specs]

    placings = {metric: _placed_where_unseen(entries, metric, pages) for metric in RANKED}
    on_corpus = {name: _placed(entries, HEADLINE, {name: pages[name]}) for name in pages}
    rows = [
        BoardRow(
            entry,
            {metric: entry.figure(metric, pages) for metric in SHOWN},
            {metric: own[entry] for metric, own in placings.items() if entry in own},
            {name: own[entry] for name, own in on_corpus.items() if entry in own},
            entry.cpu_ms if entry.published else scale and entry.cpu_ms and scale * entry.cpu_ms,
        )
        for entry in entries
    ]
    rows.sort(key=lambda row: -row.figures[HEADLINE].value)
    signatures = {metric: published.manifest.metrics[metric] for metric in SHOWN}
    return Board(rows, pages, len(np.unique(_sites(pages))), signatures, reference, scale, new)


def _entries(run: Run, pages: Pages, published: bool) -> Iterator[Contestant]:
    corpora = [corpus for corpus in run.manifest.corpora if corpus.name in pages]
    indexes = {corpus.name: PageIndex(run.pages(corpus)) for corpus in corpora}
    positions = {name: _positions(index, pages[name], name) for name, index in indexes.items()}
    for record in run.manifest.extractors:
        columns = {c.name: load_column(run, c, record, indexes[c.name]) for c in corpora}
        yield Contestant(_label(record), record, published, columns, positions)


def _label(record: ExtractorRecord) -> str:
    """Never a path, nor a SPEC too long to read as a name."""
    names = (record.label, pathless(record.spec), pathless(record.name))
    return next((n for n in names if 0 < len(n) <= LONGEST_NAME), names[-1][:LONGEST_NAME])


def _positions(index: PageIndex, pages: Sequence[Json], corpus: str) -> NDArray[np.intp]:
    positions = []
    for page in pages:
        found = index.find(page["id"])
        if not found or (found[1], index[found[0]]["gold"]) != (page["sha256"], page["gold"]):
            raise InputError(
                f"page {page['id']} of {corpus} is not as it was published; "
                f"`pithbench corpus fetch {corpus}` checks and mends the cached copy"
            )
        positions.append(found[0])
    return np.array(positions, np.intp)


def _require_same_metrics(published: Run, new: Run) -> None:
    for metric in SHOWN:
        was, now = published.manifest.metrics[metric], new.manifest.metrics[metric]
        if was != now:
            raise InputError(
                f"the published rows have {was}, but this run has {now}; "
                "rebuild them with `python -m benchmarks.leaderboard`"
            )


def _sites(pages: Pages) -> NDArray[np.int32]:
    found = page_sites(page for own in pages.values() for page in own)
    assert found is not None  # Every corpus of the leaderboard has addresses.
    return found


def _placed(
    entries: Sequence[Contestant], metric: str, pages: Pages
) -> dict[Contestant, stats.Placing]:
    """Of the entries that have no † on any of these corpora."""
    ranked = [entry for entry in entries if set(pages) <= set(entry.unseen)]
    terms = [entry.terms(metric, list(pages)) for entry in ranked]
    judged = ~np.isnan(sum(own[:, 0] for own in terms))
    if not judged.any() or not ranked:
        return {}
    found = stats.standings(METRICS[metric], [t[judged] for t in terms], _sites(pages)[judged])
    return dict(zip(ranked, found, strict=True))


def _placed_where_unseen(
    entries: Sequence[Contestant], metric: str, pages: Pages
) -> dict[Contestant, stats.Placing]:
    placings: dict[Contestant, stats.Placing] = {}
    for corpora in filter(None, dict.fromkeys(entry.unseen for entry in entries)):
        found = _placed(entries, metric, {name: pages[name] for name in corpora})
        placings |= {entry: own for entry, own in found.items() if entry.unseen == corpora}
    return placings
