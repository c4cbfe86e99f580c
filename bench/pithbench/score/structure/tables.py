"""The rows of a table, and whether it is one of data."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from pithbench.score.structure.code import is_gutter
from pithbench.score.structure.units import Cell, Grid, Unit
from pithbench.score.structure.wording import readings
from pithbench.score.text import letters_of

# In a table without header cells, a cell with this much text, in several blocks, is a column
# of the page's layout.
LAYOUT_CELL_CHARACTERS = 1000
# These keep the grid of a table with spans in proportion to its source.
MAX_SPAN = 1000
MAX_SPANNED_PLACES = 200_000


@dataclass(frozen=True)
class TableRow:
    node: LexborNode
    unit: Unit
    cells: Sequence[Cell]


def is_layout(table: LexborNode) -> bool:
    """Whether a page's table arranges its parts, or a listing and its line numbers."""
    if len(table.css("table")) > 1:  # The table itself is one of the matches.
        return True
    first = table.css_first("td")
    if first is not None and is_gutter(first):
        return True
    return table.css_first("th") is None and any(
        len(cell.text()) > LAYOUT_CELL_CHARACTERS and len(cell.css("p, div, br, li, pre")) > 1
        for cell in table.css("td")
    )


def is_doubtful(table: LexborNode, rows: Sequence[TableRow]) -> bool:
    """Whether it may be either data or layout: one row, one column, or `role=presentation`."""
    narrow = all(len(row.cells) < 2 for row in rows)
    return narrow or len(rows) < 2 or table.attrs.sget("role") in ("presentation", "none")


def read_rows(table: LexborNode) -> list[TableRow]:
    """Empty cells count, since they keep the others in their columns.

    Markdown has no spans, so in a table with spans a row may leave their places out, leave them
    empty, or repeat the cell in them.
    """
    nodes = [row for part in table.iter() for row in part.iter() if row.tag == "tr"]
    cells = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in nodes]
    texts = [[readings(cell.text()) for cell in row] for row in cells]
    spans = [[(_span(cell, "colspan"), _span(cell, "rowspan")) for cell in row] for row in cells]
    covered = sum(columns * rows - 1 for row in spans for columns, rows in row)
    spanned = 0 < covered <= MAX_SPANNED_PLACES

    keys: list[list[Hashable]] = [[] for _ in nodes]
    grids: list[Grid] = []
    for version in dict.fromkeys(_version(texts, reading) for reading in range(4)):
        grid = [
            [Cell(_cell_letters(text), *span) for text, span in zip(*row, strict=True)]
            for row in zip(version, spans, strict=True)
        ]
        grids.append(grid)
        for row_keys, more in zip(keys, _keys(grid, spanned), strict=True):
            row_keys += more
    rows = []
    for node, row_texts, row_keys, row in zip(nodes, texts, keys, grids[0], strict=True):
        if any(cell.letters for cell in row):
            shown = " | ".join(" ".join(text[0].split()) for text in row_texts)
            rows.append(
                TableRow(
                    node, Unit("table", shown, tuple(dict.fromkeys(filter(None, row_keys)))), row
                )
            )
    return rows


def _version(texts: Sequence[Sequence[Sequence[str]]], reading: int) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(cell[reading] for cell in row) for row in texts)


def _keys(grid: Grid, spanned: bool) -> Iterator[list[Hashable]]:
    filled = {column for row in grid for column, cell in enumerate(row) if cell.letters}
    for row, repeated in zip(grid, _repeated(grid) if spanned else grid, strict=True):
        letters = [cell.letters for cell in row]
        in_filled_columns = [text for column, text in enumerate(letters) if column in filled]
        keys: list[Hashable] = [_joined(letters), _joined(in_filled_columns)]
        if spanned:
            keys += [_joined([cell.letters for cell in repeated])]
            keys += map(_joined, _padded(row, repeated))
        yield keys


def _repeated(grid: Grid) -> Iterator[list[Cell]]:
    """Each row with a cell in every place that it covers."""
    above: dict[int, tuple[Cell, int]] = {}  # By column: a cell, and its rows yet to come.
    for row in grid:
        places = {column: cell for column, (cell, _) in above.items()}
        above = {column: (cell, left - 1) for column, (cell, left) in above.items() if left > 1}
        column = 0
        for cell in row:
            for _ in range(cell.columns):
                while column in places:
                    column += 1
                places[column] = cell
                if cell.rows > 1:
                    above[column] = (cell, cell.rows - 1)
        yield [places.get(column, Cell("")) for column in range(max(places, default=-1) + 1)]


def _padded(row: Sequence[Cell], repeated: Sequence[Cell]) -> Iterator[list[str]]:
    """The row with its spans left empty: all, those across, or those from above."""
    own = set(map(id, row))
    first = [at == 0 or cell is not repeated[at - 1] for at, cell in enumerate(repeated)]
    places = list(zip(repeated, first, strict=True))
    yield [cell.letters if new and id(cell) in own else "" for cell, new in places]
    yield [cell.letters if new else "" for cell, new in places]
    yield [cell.letters if id(cell) in own else "" for cell, _ in places]
    yield [cell.letters if new else "" for cell, new in places if id(cell) in own]


def _joined(cells: Sequence[str]) -> str:
    return "\t".join(cells).rstrip("\t")


def _cell_letters(text: str) -> str:
    """A cell without words is known by its signs: ✓ is not ✗."""
    return letters_of(text) or "".join(text.replace("\u200b", "").split())


def _span(cell: LexborNode, name: str) -> int:
    value = cell.attrs.sget(name).strip()
    return min(max(int(value[:6]), 1), MAX_SPAN) if value.isdecimal() else 1
