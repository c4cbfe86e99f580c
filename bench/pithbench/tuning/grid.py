"""From `OPTION=V1,V2` to the SPEC of each point of a grid."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from pithbench.errors import InputError
from pithbench.storage.files import Json
from pithbench_adapters import Spec, parse_spec

# Each point is a whole pass over the corpus.
MAX_POINTS = 200

Grid = Mapping[str, Sequence[Any]]

_PIECE = re.compile(r'"(?:\\.|[^"\\])*"|.', re.DOTALL)


def parse_grid(axes: Iterable[str]) -> dict[str, list[Any]]:
    """Values are typed as in a SPEC. An option that is named twice gets the values of both."""
    grid: dict[str, list[Any]] = {}
    for axis in axes:
        option, _, values = axis.partition("=")
        if not re.fullmatch(r"[A-Za-z_][\w-]*", option.strip()) or not _split(values):
            raise InputError(f"cannot read --grid {axis}; write it as OPTION=V1,V2")
        for value in _split(values):
            ((name, typed),) = parse_spec(f"grid,{option}={value}").options.items()
            grid.setdefault(name, []).append(typed)
    return grid


def points(start: Spec, grid: Grid) -> dict[str, Json]:
    """Each point's options, by its canonical SPEC."""
    if start.kind in ("command", "saved"):
        raise InputError(f"{start.text} takes no options; tune a named extractor or a function")
    if not grid or not all(grid.values()):
        raise InputError("the grid is empty; give --grid OPTION=V1,V2")
    axes = [list({repr(value): value for value in values}.values()) for values in grid.values()]
    if (size := prod(map(len, axes))) > MAX_POINTS:
        shape = " × ".join(str(len(axis)) for axis in axes)
        raise InputError(
            f"the grid has {size} points ({shape}), over the limit of {MAX_POINTS}; "
            "try fewer values, or tune a few options at a time"
        )
    settings = (dict(zip(grid, values, strict=True)) for values in product(*axes))
    return {start.with_options(options).canonical: options for options in settings}


def _split(values: str) -> list[str]:
    """At the commas that stand outside JSON's quotes and brackets."""
    parts, depth = [""], 0
    for piece in _PIECE.findall(values):
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if piece == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts if part.strip()]
