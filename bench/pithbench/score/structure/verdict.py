"""What an output kept of the gold's structure."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Literal

from pithbench.score.structure.formulas import match_formulas
from pithbench.score.structure.placing import UnitPlaces
from pithbench.score.structure.units import KINDS, Kind, Structure, Unit, match
from pithbench.score.words import Words

Fate = Literal["lost", "broken"]


@dataclass(frozen=True)
class StructureVerdict:
    """`counts` by family. `missed` is keyed by a unit's place among the gold's asked units."""

    counts: dict[str, list[float]]
    missed: dict[int, Fate]


def asked_units(gold: Structure) -> list[Unit]:
    return [unit for unit in gold.units if not unit.optional]


def judge_structure(
    gold: Structure, output: Structure, raw: str, words: Words, places: UnitPlaces
) -> StructureVerdict:
    """`raw` is the output as it was given, and `words` are those of its rendered text."""
    asked = asked_units(gold)
    if not asked:
        return StructureVerdict({}, {})
    units = [*asked, *[unit for unit in gold.units if unit.optional]]
    offered = [unit for unit in output.units if unit.kind != "formula"]
    found, used = match(units, offered)
    surplus = Counter([u.kind for at, u in enumerate(offered) if not (at in used or u.optional)])
    in_tex = [index for index, unit in enumerate(units) if unit.kind == "formula"]
    if in_tex or len(offered) < len(output.units):
        formulas = [unit for unit in output.units if unit.kind == "formula"]
        kept_formulas, others = match_formulas([units[at] for at in in_tex], formulas, raw)
        found.update(in_tex[index] for index in kept_formulas)
        surplus["formula"] = max(others - gold.unknown_formulas, 0)

    total = Counter([unit.kind for unit in asked])
    kept = Counter([unit.kind for index, unit in enumerate(asked) if index in found])
    counts: dict[str, list[float]] = {k: [kept[k], total[k]] for k in KINDS if total[k]}
    if total.keys() - {"link"}:
        counts["structure"] = _f1_sum(kept, total, surplus)
    missed = [index for index in range(len(asked)) if index not in found]
    return StructureVerdict(counts, fates(missed, places.in_output(missed, words)))


def fates(missed: Iterable[int], in_output: Container[int]) -> dict[int, Fate]:
    """A unit is broken if the output has its words, and lost if not."""
    return {index: "broken" if index in in_output else "lost" for index in missed}


def _f1_sum(kept: Counter[Kind], total: Counter[Kind], surplus: Counter[Kind]) -> list[float]:
    """[the sum of the F1 of each kind that either side has, the number of those kinds]"""
    kinds = [kind for kind in KINDS if kind != "link" and (total[kind] or surplus[kind])]
    f1 = [2 * kept[kind] / (total[kind] + kept[kind] + surplus[kind]) for kind in kinds]
    return [round(sum(f1), 9), len(kinds)]
