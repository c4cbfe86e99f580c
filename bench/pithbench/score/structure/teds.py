"""TEDS: the tree edit similarity of tables (Zhong, ShafieiBavani and Jimeno Yepes, 2020)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from apted import APTED, Config
from rapidfuzz.distance import Levenshtein

from pithbench.score.structure.units import Cell, Grid

# Tree edit distance takes time in at least the square of the size: about a second for this many.
# In a larger table, equal rows are set aside, and the first of the others stand for them all.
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
    size = 1 + max(_nodes(gold), _nodes(output))
    scale = 1.0
    if max(sum(map(len, table)) for table in (gold, output)) > MAX_CELLS:
        gold, output = _without_shared_rows(gold, output)
        whole = max(_nodes(gold), _nodes(output))
        rows = max(MAX_CELLS // max(map(len, [*gold, *output]), default=1), 1)
        gold, output = ([row[:MAX_CELLS] for row in table[:rows]] for table in (gold, output))
        scale = whole / max(_nodes(gold), _nodes(output), 1)
    distance = float(APTED(_tree(gold), _tree(output), _Costs()).compute_edit_distance())
    return max(1 - scale * distance / size, 0.0)


def _without_shared_rows(gold: Grid, output: Grid) -> tuple[Grid, Grid]:
    hashes = ([hash(tuple(row)) for row in table] for table in (gold, output))
    changes = [change for change in Levenshtein.opcodes(*hashes) if change.tag != "equal"]
    return (
        [row for change in changes for row in gold[change.src_start : change.src_end]],
        [row for change in changes for row in output[change.dest_start : change.dest_end]],
    )


def _nodes(table: Grid) -> int:
    return sum(1 + len(row) for row in table)


def _tree(table: Grid) -> _Node:
    rows = [_Node("tr", [_Node("td", cell=cell) for cell in row]) for row in table]
    return _Node("table", rows)
