"""Which blocks leaked or were lost, and where did they stand in the source?"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from pithbench.report.compute.model import FLOOR, Row, Section
from pithbench.report.compute.rows import BLOCK_METRICS
from pithbench.report.views.names import developed_note, label
from pithbench.tables import cells
from pithbench.tables.table import Cell, Table

SENTINEL_KINDS = ("stress", "realistic")
NAMED_IN_BRIEF = 8
PLACES_IN_BRIEF = 3


def rate_tables(section: Section) -> Iterator[Table]:
    figures = section.rows[0].figures
    kinds = [
        kind
        for kind in SENTINEL_KINDS
        if any(f"{name}:{kind}" in figures for name in BLOCK_METRICS)
    ]
    for kind in kinds:
        yield _rates(section, f"block-leak on {kind} pages", f":{kind}", [])
    if not kinds and any(name in figures for name in BLOCK_METRICS):
        note = "Block labels are derived from the gold text"
        if unjudged := figures.get("unjudged-words"):
            note += f"; {unjudged.value:.1%} of words are not judged"
        yield _rates(section, "block-leak on real pages", "", [note + "."])


def detail_tables(section: Section, full: bool) -> Iterator[Table]:
    if any(page.get("sentinel") for page in section.pages):
        yield from _named(section, None if full else NAMED_IN_BRIEF)
    else:
        yield from _by_place(section, None if full else PLACES_IN_BRIEF)


def _rates(section: Section, title: str, suffix: str, notes: list[str]) -> Table:
    rows = [
        [label(row), *(cells.share(row.figures.get(name + suffix)) for name in BLOCK_METRICS)]
        for row in section.rows
    ]
    notes = [*notes, *developed_note(section.rows)]
    return Table(f"{section.title}: {title}", ["extractor", *BLOCK_METRICS], rows, notes)


def _named(section: Section, most: int | None) -> Iterator[Table]:
    rows = [
        [label(row), verb, _block_names(row, blocks, most)]
        for row in section.rows
        for verb, blocks in (("leaked", row.leaked_blocks), ("lost", row.lost_blocks))
        if blocks
    ]
    if rows:
        yield Table(
            f"{section.title}: blocks leaked and lost", ["extractor", "", "page/block"], rows
        )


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
        yield Table(title, ["extractor", "leaked", "lost"], rows)


def _places(counts: Mapping[str, int], most: int | None) -> Cell:
    ranked = Counter(counts).most_common()
    shown, rest = ranked[:most], sum(count for _, count in ranked[len(ranked[:most]) :])
    parts = [f"{place} {count}" for place, count in shown] + [f"elsewhere {rest}"] * (rest > 0)
    return ", ".join(parts) or None
