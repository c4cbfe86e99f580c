"""Labelled blocks, and what an output did with them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from pithbench.score.align.grams import Flags
from pithbench.score.places import BESIDE, BODY
from pithbench.score.words import Words

Label = Literal["article", "boilerplate", "undecided"]

# A block of which this share is in the output counts as kept.
KEPT_SHARE = 0.5


class LabelledBlock(NamedTuple):
    """A block of a page. `id` holds no page text, and `words` is how many it has."""

    id: str
    label: Label
    place: str
    text: str
    words: int


@dataclass(frozen=True)
class Verdict:
    """The indexes of the blocks that an output kept, and whether each of its words leaked."""

    kept: Collection[int]
    leaked_words: Flags


class Judge(Protocol):
    """A page's labelled blocks, and the way to find them among an output's words."""

    @property
    def blocks(self) -> Sequence[LabelledBlock]: ...

    def judge(self, words: Words) -> Verdict: ...

    def source_labels(self) -> Sequence[Label | None]:
        """The label of each source block: None for one without words."""


def labelled_place(place: str, label: Label) -> str:
    """Boilerplate that the markup does not set apart stands beside the article."""
    return BESIDE if place == BODY and label == "boilerplate" else place
