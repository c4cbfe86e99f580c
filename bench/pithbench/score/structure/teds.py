"""TEDS: the tree edit similarity of tables (Zhong, ShafieiBavani and Jimeno Yepes, 2020)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from apted import APTED, Config
from rapidfuzz.distance import Levenshtein

from pithbench.score.structure.units import Cell, Grid

# Tree edit distance takes time in at least the square of the size: about a second for this many.
MAX_CELLS = 200


@dataclass(eq=False)
class _Node:
    name: str
    children: list["_Node"] = field(default_factory=list)
    cell: Cell | None = None


class _Costs(Config):  # type: ignore[misc]
    valuecls = float

    def rename(self, a: _Node, b: _Node) -> float:
        if a.cell is None or b.cell is None:
            return float(a.name != b.name)
        if (a.cell.columns, a.cell.rows) != (b.cell.columns, b.cell.rows):
            return 1.0
        return Levenshtein.normalized_distance(a.cell.letters, b.cell.letters)


def teds_counts(gold: Sequence[Grid], output: Sequence[Grid]) -> list[float]:
    """[the sum of each gold table's similarity to its counterpart, gold tables]

    Tables are paired off by how many cells they share. One that shares none scores 0.
    """
    holders: dict[str, list[int]] = {}
    for index, table in enumerate(output):
        for letters in _contents(table):
            holders.setdefault(letters, []).append(index)
    shared: dict[tuple[int, int], int] = {}
    for index, table in enumerate(gold):
        for letters in _contents(table):
            for other in holders.get(letters, ()):
                shared[index, other] = shared.get((index, other), 0) + 1
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for index, other in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        if index not in pairs and other not in taken:
            pairs[index] = other
            taken.add(other)
    total = sum(_similarity(gold[index], output[other]) for index, other in sorted(pairs.items()))
    return [round(total, 9), len(gold)]


def _contents(table: Grid) -> set[str]:
    return {cell.letters for row in table for cell in row if cell.letters}


def _similarity(gold: Grid, output: Grid) -> float:
    if gold == output:
        return 1.0
    width = max(len(row) for table in (gold, output) for row in table)
    rows = max(MAX_CELLS // width, 1)
    trees = [_tree(table[:rows]) for table in (gold, output)]
    size = max(1 + sum(1 + len(row.children) for row in tree.children) for tree in trees)
    similarity = max(1 - float(APTED(*trees, _Costs()).compute_edit_distance()) / size, 0.0)
    # Past the limit, rows are only counted.
    shorter, longer = sorted([len(gold), len(output)])
    return similarity * (max(shorter, rows) / longer if longer > rows else 1.0)


def _tree(table: Grid) -> _Node:
    rows = [_Node("tr", [_Node("td", cell=cell) for cell in row[:MAX_CELLS]]) for row in table]
    return _Node("table", rows)
