"""A unit of structure, and which of an output's units stand for which of the gold's."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["code", "table", "heading", "list", "link", "formula"]
KINDS: tuple[Kind, ...] = ("code", "table", "heading", "list", "link", "formula")


class Unit(NamedTuple):
    """`keys` are its fair readings, the strictest first. Two units that share one are the same.

    An `optional` unit may be matched, but is neither asked of an output nor held against one.
    """

    kind: Kind
    text: str
    keys: tuple[Hashable, ...]
    optional: bool = False
    detail: str = ""  # A link's target, or a list item's depth.


class Cell(NamedTuple):
    letters: str
    columns: int = 1
    rows: int = 1


Grid = Sequence[Sequence[Cell]]


@dataclass
class Structure:
    """All that was read from one tree."""

    units: list[Unit] = field(default_factory=list)
    tables: list[Grid] = field(default_factory=list)
    # Formulas that a page gives as MathML alone. There is no TeX to hold an output's against.
    unknown_formulas: int = 0


def match(gold: Sequence[Unit], output: Sequence[Unit]) -> tuple[set[int], set[int]]:
    """Pair units off, each at most once. Gives the indexes of those paired, on either side."""
    offers: defaultdict[Hashable, list[int]] = defaultdict(list)
    for index in reversed(range(len(output))):
        for key in output[index].keys:
            offers[output[index].kind, key].append(index)
    found: set[int] = set()
    used: set[int] = set()
    for optional, readings in ((False, 1), (False, None), (True, None)):
        for index, unit in enumerate(gold):
            if index in found or unit.optional != optional:
                continue
            for key in unit.keys[:readings]:
                offered = offers.get((unit.kind, key), [])
                while offered and offered[-1] in used:
                    offered.pop()
                if offered:
                    found.add(index)
                    used.add(offered.pop())
                    break
    return found, used
