"""Faults of Markdown: a unit of structure whose text is there, but not as that unit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pithbench.score import Unit, label_page, score_output, source_blocks
from pithbench.score.text import letters_of
from pithbench.shrink.condition import Extraction
from pithbench_corpora import Gold

_WITNESS_LETTERS = 40
# Writers pad a table's cells and rules to its widest row.
_PADDING = re.compile(r"\s+|(?<=-)-+")


@dataclass(frozen=True)
class Broken:
    """A unit, known by its `kind` and a `witness` of its letters, and who breaks it.

    `lines` are those of each extractor's output for the whole page.
    """

    kind: str
    witness: str
    by: tuple[bool, ...]
    lines: tuple[frozenset[str], ...]
    url: str | None

    def holds(self, answers: Sequence[Extraction], html: str) -> bool:
        """The unit may lose rows or lines, but what is left must be written as it was."""
        for unit, by in broken_units(html, self.url, answers):
            if (unit.kind, by) == (self.kind, self.by) and self.witness in letters_of(unit.text):
                sides = zip(answers, self.lines, by, strict=True)
                return all(set(_lines_of(unit, a)) <= old for a, old, breaks in sides if breaks)
        return False


def broken_units(
    html: str, url: str | None, answers: Sequence[Extraction]
) -> list[tuple[Unit, tuple[bool, ...]]]:
    """Each unit of the page that an output breaks, largest first, with the outputs that do."""
    everything = Gold("\n".join(block.text for block in source_blocks(html)))
    labels = label_page(everything, html, url, structure=True)
    outputs = [(score_output(labels, a.raw, True).missed, letters_of(a.text)) for a in answers]
    found = []
    for at, unit in enumerate(labels.units):
        witness = witness_of(unit)
        by = tuple(at in missed and witness in output for missed, output in outputs)
        if witness and any(by):
            found.append((unit, by))
    return sorted(found, key=lambda each: (each[0].kind == "link", -len(each[0].text)))


def witness_of(unit: Unit) -> str:
    return letters_of(unit.text)[:_WITNESS_LETTERS]


def keep_broken(
    unit: Unit, by: tuple[bool, ...], witness: str, answers: Sequence[Extraction], url: str | None
) -> Broken:
    lines = (frozenset(_PADDING.sub("", line) for line in a.raw.split("\n")) for a in answers)
    return Broken(unit.kind, witness, by, tuple(lines), url)


def _lines_of(unit: Unit, answer: Extraction) -> Iterator[str]:
    whole = letters_of(unit.text)
    for line in answer.raw.split("\n"):
        if (own := letters_of(line)) and own in whole:
            yield _PADDING.sub("", line)
