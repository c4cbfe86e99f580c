"""Where the explorer marks the units that outputs missed: in the gold, and in each output."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pithbench.score.align.assign import Chunks, Run, Span
from pithbench.score.structure.placing import UnitPlaces
from pithbench.score.structure.units import Kind
from pithbench.score.words import Words, letters_and_count

#: A rendered text: a string is text, `[tag, attributes]` opens an element, and 0 closes one.
Event = str | tuple[str, dict[str, str]] | int
#: By a unit's index, its stretches of the shown text, counted as JavaScript counts characters.
Marks = dict[int, list[Run]]

_KINDS: dict[str, Kind] = {
    "pre": "code",
    "tr": "table",
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], "heading"),
    "li": "list",
    "link": "link",
    "math": "formula",
}
_TWO_IN_JAVASCRIPT = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class MissedUnits:
    """`units` are the kind and text of each. An output comes with the indexes that it missed."""

    units: Sequence[tuple[str, str]]
    gold: Sequence[Event]
    outputs: Sequence[tuple[Sequence[Event], Sequence[int]]]


def unit_marks(page: MissedUnits) -> list[Marks]:
    """The gold's marks, and then each output's."""
    gold = _text(page.gold)
    places = UnitPlaces(page.units, gold, _marked(page.gold))
    missed = sorted({index for _, indexes in page.outputs for index in indexes})
    found = {index: runs for index in missed if (runs := places.in_gold(index))}
    in_gold = _in_characters(found, gold)
    for index in missed:  # A unit without words, such as a row of signs, is looked for as it is.
        literal = page.units[index][1].strip()
        if index not in in_gold and literal and gold.count(literal) == 1:
            in_gold[index] = [(gold.index(literal), gold.index(literal) + len(literal))]
    marks = [_in_javascript(in_gold, gold)]
    for events, indexes in page.outputs:
        text = _text(events)
        found = places.in_output(indexes, Words(text)) if indexes else {}
        marks.append(_in_javascript(_in_characters(found, text), text))
    return marks


def _text(events: Sequence[Event]) -> str:
    return "".join(event for event in events if isinstance(event, str))


def _marked(events: Sequence[Event]) -> dict[str, set[int]]:
    """By kind, the letters at which an element of that kind starts."""
    starts: defaultdict[str, set[int]] = defaultdict(set)
    letters = 0
    for event in events:
        if isinstance(event, str):
            letters += len(letters_and_count(event)[0])
        elif isinstance(event, tuple) and (kind := _KINDS.get(event[1].get("className", event[0]))):
            starts[kind].add(letters)
    return starts


def _in_characters(marks: Marks, text: str) -> Marks:
    chunks = Chunks(text if marks else "")
    return {
        index: [chunks.in_characters(Span(*run, index))[:2] for run in runs]
        for index, runs in marks.items()
    }


def _in_javascript(marks: Marks, text: str) -> Marks:
    wide = [match.start() for match in _TWO_IN_JAVASCRIPT.finditer(text)]
    return {
        index: [(a + bisect_left(wide, a), b + bisect_left(wide, b)) for a, b in runs]
        for index, runs in marks.items()
    }
