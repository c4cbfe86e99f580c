"""How far extractors agree with each other. This needs no gold, and is not accuracy."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from pithbench.report.compute.arrays import Entry, Key, PageArrays
from pithbench.report.compute.columns import Column, Floats, Mask
from pithbench.report.compute.model import FLOOR, Agreement, Row
from pithbench.runs.store.index import PageIndex


class Overlaps:
    """Per-page word overlap by pair of labels. It exists for extractors of the same run."""

    def __init__(self, columns: dict[str, Column], pages: PageIndex) -> None:
        self._arrays = PageArrays(len(pages), _entries(columns, pages))

    def of(self, first: str, second: str) -> Floats | None:
        key = _key(first, second)
        return self._arrays.read(*key) if key in self._arrays else None


def _key(*labels: str) -> Key:
    return tuple(sorted(labels))


def _entries(columns: dict[str, Column], pages: PageIndex) -> Iterator[Entry]:
    for path in dict.fromkeys(column.run.path for column in columns.values()):
        labels = [label for label, column in columns.items() if column.run.path == path]
        keys = [_key(*pair) for pair in combinations(labels, 2)]
        first = columns[labels[0]]
        for at, record in pages.locate(first.run.overlaps(first.corpus)) if keys else ():
            values = (np.nan if value is None else value for value in record["overlap"])
            yield at, dict(zip(keys, values, strict=True))


def pairwise(rows: Sequence[Row], overlaps: Overlaps, chosen: Mask) -> list[Agreement]:
    return [_agreement(first, second, overlaps, chosen) for first, second in combinations(rows, 2)]


def disagreement(rows: Sequence[Row], overlaps: Overlaps, chosen: Mask) -> Floats:
    """One minus the mean overlap on each page; NaN where no two extractors finished it."""
    totals, counts = np.zeros(len(chosen)), np.zeros(len(chosen))
    # `all-text` differs from all others by design, so it counts only if there is just one other.
    contenders = [row for row in rows if row.name != FLOOR]
    for first, second in combinations(contenders if len(contenders) > 1 else rows, 2):
        overlap = overlaps.of(first.label, second.label)
        if overlap is not None:
            totals += np.nan_to_num(overlap)
            counts += ~np.isnan(overlap)
    means: Floats = totals / np.where(counts > 0, counts, np.nan)
    return 1 - means[chosen]


def _agreement(first: Row, second: Row, overlaps: Overlaps, chosen: Mask) -> Agreement:
    a, b = first.column, second.column
    finished = chosen & ~a.failed & ~b.failed
    same_text = finished & (a.text_digest == b.text_digest)
    same_metadata = same_text & (a.metadata_digest == b.metadata_digest)
    overlap = overlaps.of(first.label, second.label)
    return Agreement(
        first.label,
        second.label,
        pages=int(finished.sum()),
        same_text=int(same_text.sum()),
        same_text_title_author=(
            int(same_metadata.sum()) if _has_metadata(a) and _has_metadata(b) else None
        ),
        word_overlap=(
            float(overlap[finished].mean()) if overlap is not None and finished.any() else None
        ),
    )


def _has_metadata(column: Column) -> bool:
    asked, offered = column.run.manifest.settings.extras, column.extractor.handshake.extras
    return "metadata" in asked and "metadata" in offered
