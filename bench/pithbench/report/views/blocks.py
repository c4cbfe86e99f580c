"""Which blocks leaked or were lost, and where did they stand in the source?"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pithbench.report.compute.model import FLOOR, Row, Section
from pithbench.report.compute.rows import BLOCK_METRICS
from pithbench.report.views.figures import figure_table, present
from pithbench.report.views.names import label
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table

SENTINEL_KINDS = ("stress", "realistic")
NAMED_IN_BRIEF = 8
PLACES_IN_BRIEF = 3


def rate_tables(section: Section) -> Iterator[Table]:
    kinds = {kind: [f"{name}:{kind}" for name in BLOCK_METRICS] for kind in SENTINEL_KINDS}
    kinds = {kind: names for kind, names in kinds.items() if present(section, names)}
    for kind, names in kinds.items():
        yield _rates(section, kind, names, [])
    if not kinds and present(section, BLOCK_METRICS):
        note = "Block labels are derived from the gold text"
        if unjudged := section.rows[0].figures.get("unjudged-words"):
            note += f"; {unjudged.value:.1%} of words are not judged"
        yield _rates(section, "real", BLOCK_METRICS, [note + "."])


def detail_tables(section: Section, full: bool) -> Iterator[Table]:
    if any(page.get("sentinel") for page in section.pages):
        yield from _named(section, None if full else NAMED_IN_BRIEF)
    else:
        yield from _by_place(section, None if full else PLACES_IN_BRIEF)


def _rates(section: Section, kind: str, names: Sequence[str], notes: list[str]) -> Table:
    title = f"block-leak on {kind} pages"
    table = figure_table(section, "block-leak", title, names, notes, counts=True)
    return replace(table, columns=["extractor", *BLOCK_METRICS], metrics=BLOCK_METRICS)


def _named(section: Section, most: int | None) -> Iterator[Table]:
    rows = [
        [label(row), verb, _block_names(row, blocks, most)]
        for row in section.rows
        for verb, blocks in (("leaked", row.leaked_blocks), ("lost", row.lost_blocks))
        if blocks
    ]
    if rows:
        title = f"{section.title}: blocks leaked and lost"
        named = (page for r in section.rows for page, _ in (*r.leaked_blocks, *r.lost_blocks))
        ids = list(dict.fromkeys(named))
        yield Table(title, ["extractor", "", "page/block"], rows, key="blocks", page_ids=ids)


def _block_names(row: Row, blocks: Sequence[tuple[str, str]], most: int | None) -> str:
    names = [f"{page}/{block}" for page, block in blocks]
    return cells.some(names, 1 if row.name == FLOOR else most)


def _by_place(section: Section, most: int | None) -> Iterator[Table]:
    rows: list[list[Cell]] = [
        [label(row), _places(row.leaks_by_place, most), _places(row.losses_by_place, most)]
        for row in section.rows
    ]
    if any(row.leaks_by_place or row.losses_by_place for row in section.rows):
        title = f"{section.title}: blocks by their place in the source"
        yield Table(title, ["extractor", "leaked", "lost"], rows, key="places")


def _places(counts: Mapping[str, int], most: int | None) -> Cell:
    ranked = Counter(counts).most_common()
    shown, rest = ranked[:most], sum(count for _, count in ranked[len(ranked[:most]) :])
    parts = [f"{place} {count}" for place, count in shown] + [f"elsewhere {rest}"] * (rest > 0)
    return ", ".join(parts) or None
