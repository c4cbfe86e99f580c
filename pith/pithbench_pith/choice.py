"""From probabilities to the blocks that are kept."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .features.first import Description
from .features.surroundings import gaps
from .model import Judgement, Model, probability
from .reading import Reading

_MIN_THRESHOLD = 0.2
# Where readability-plus finds no article, the model must expect this F1 to overrule it.
_MIN_F1_UNADVISED = 0.5
_SURE = 0.9
_MIN_TO_FILL = 0.15
_MAX_GAP = 200


@dataclass(frozen=True)
class Choice:
    judgement: Judgement
    probabilities: Array
    threshold: float
    kept: Array


def choose_blocks(description: Description, model: Model) -> Choice:
    judgement = model.judge(description)
    probabilities = probability(judgement.scores)
    expected = _expected_f1(probabilities, description.around.size)
    # Adding a block raises the expected F1 just when its probability is above half of that.
    threshold = max(expected / 2, _MIN_THRESHOLD)
    if expected < _MIN_F1_UNADVISED and not description["kept by readability-plus"].any():
        threshold = _SURE
    likely = probabilities >= threshold
    kept = likely | (_fills_gap(description, likely) & (probabilities > _MIN_TO_FILL))
    return Choice(judgement, probabilities, threshold, kept)


def _fills_gap(description: Description, likely: Array) -> Array:
    """A hole in a text costs a reader more than it costs F1, so the rules may close a small one.

    That is a short stretch, a table or code between likely blocks, or a heading above one.
    """
    size = description.around.size
    before, after = gaps(likely, size)
    stretch = before + after + size * (description["is a whole table or code"] == 0)
    is_between = (before >= 0) & (after >= 0) & (stretch <= _MAX_GAP)
    is_heading = (description["heading level"] > 1) & (after == 0)
    fills: Array = (is_between | is_heading) & (description["kept by readability-plus"] > 0.5)
    return fills


def _expected_f1(probabilities: Array, sizes: Array) -> float:
    """Of the best choice of blocks, if the probabilities are right."""
    order = np.argsort(-probabilities, kind="stable")
    shared = np.cumsum((probabilities * sizes)[order])
    expected = 2 * shared / (np.cumsum(sizes[order]) + shared[-1])
    return float(expected.max())


def kept_pieces(reading: Reading, kept: Array) -> Array:
    """The pieces of the kept blocks, less asides such as a tooltip in mid-sentence."""
    pieces: Array = kept[reading.outline.piece_block] & ~reading.asides
    return pieces
