"""A model: two passes over a page's blocks, then any adjustments to someone's own pages."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .features.first import Description
from .features.second import second_features
from .trees import Trees

# The second pass all but never keeps a block that the first finds less likely than this.
HOPELESS = 0.01
_MAX_SCORE = 30


@dataclass(frozen=True)
class Pass:
    """Trees over the features, and a weight for each hashed name and word."""

    trees: Trees
    names: Array
    words: Array

    def term_scores(self, description: Description) -> tuple[Array, Array]:
        blocks = description.values.shape[1]
        return (
            description.name_terms.scores(self.names, blocks),
            description.word_terms.scores(self.words, blocks),
        )


@dataclass(frozen=True)
class Origin:
    """What a model was trained on, its base's pages included."""

    corpora: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    """Digests of their HTML."""
    seed: int = 0


@dataclass(frozen=True)
class Judgement:
    names: tuple[str, ...]
    values: Array
    """The features of both passes."""
    is_open: Array
    """Which blocks went on to the second pass."""
    scores: Array


@dataclass(frozen=True)
class Model:
    first: Pass
    second: Trees
    adjustments: tuple[Pass, ...] = ()
    origin: Origin = Origin()

    def judge(self, description: Description) -> Judgement:
        names, values, scores = first_pass(self.first, description)
        is_open = probability(scores) >= HOPELESS
        scores[is_open] = self.second.scores(values[:, is_open])
        for adjustment in self.adjustments:
            scores += adjustment.trees.scores(values) + sum(adjustment.term_scores(description))
        return Judgement(names, values, is_open, scores)


def first_pass(first: Pass, description: Description) -> tuple[tuple[str, ...], Array, Array]:
    """The names and values of the second pass's features, and the first's scores."""
    scores = first.trees.scores(description.values)
    found = second_features(description, probability(scores), *first.term_scores(description))
    values = np.vstack([description.values, np.array(list(found.values()), np.float32)])
    return (*description.names, *found), values, scores


def probability(scores: Array) -> Array:
    return 1 / (1 + np.exp(-scores.clip(-_MAX_SCORE, _MAX_SCORE)))
