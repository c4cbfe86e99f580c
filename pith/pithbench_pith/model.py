"""A model: two passes over a page's blocks, then any adjustments to someone's own pages."""

from dataclasses import dataclass

import numpy as np

from pithbench_readability import REPAIRS
from pithbench_readability.extract.attempt import Kind

from .arrays import Array
from .features.first import Description
from .features.second import second_features
from .network import Network
from .trees import Trees

# The second pass all but never keeps a block that the first finds less likely than this.
HOPELESS = 0.02
# The shipped model knows about two thirds of an English page's words, and one third of another's.
_MIN_KNOWN_WORDS = 0.45
_DEFERENCE = 1.0
# What the rules keep of a manual or the like has at least this score, which no threshold passes.
_MIN_DOCUMENT_SCORE = 1.0
_MAX_SCORE = 30


@dataclass(frozen=True)
class Lexicon:
    """A weight for each hashed name and word."""

    names: Array
    words: Array

    def scores(self, description: Description) -> tuple[Array, Array]:
        blocks = description.values.shape[1]
        return (
            description.name_terms.scores(self.names, blocks),
            description.word_terms.scores(self.words, blocks),
        )


@dataclass(frozen=True)
class FirstPass:
    network: Network
    lexicon: Lexicon

    def run(self, description: Description) -> tuple[tuple[str, ...], Array, Array]:
        """The names and values of the second pass's features, and this pass's scores."""
        scores = self.network.scores(description.values)
        found = second_features(description, probability(scores), *self.lexicon.scores(description))
        values = np.vstack([description.values, np.array(list(found.values()), np.float32)])
        return (*description.names, *found), values, scores


@dataclass(frozen=True)
class Adjustment:
    trees: Trees
    lexicon: Lexicon


@dataclass(frozen=True)
class Origin:
    """What a model was trained on, its base's pages included."""

    corpora: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    """Digests of their HTML."""
    seed: int = 0
    addresses: tuple[str, ...] = ()
    """Digests of their addresses, which a new crawl keeps. Format 1 has none."""
    tuning_only: tuple[str, ...] = ()
    """The corpora of which it saw only pages tagged split=tuning."""


@dataclass(frozen=True)
class Judgement:
    names: tuple[str, ...]
    values: Array
    """The features of both passes."""
    is_open: Array
    """Which blocks went on to the second pass."""
    deference: Array
    """The part of each score that is readability-plus's own say."""
    scores: Array


@dataclass(frozen=True)
class Model:
    first: FirstPass
    second: Trees
    adjustments: tuple[Adjustment, ...] = ()
    origin: Origin = Origin()
    repairs: tuple[str, ...] = tuple(REPAIRS)
    """Those of readability-plus when it was trained. Later ones would change its features."""

    def judge(self, description: Description) -> Judgement:
        names, values, scores = self.first.run(description)
        is_open = probability(scores) >= HOPELESS
        scores[is_open] = self.second.scores(values[:, is_open])
        deference = self._deference(description, scores)
        scores += deference
        for adjustment in self.adjustments:
            scores += adjustment.trees.scores(values) + sum(adjustment.lexicon.scores(description))
        return Judgement(names, values, is_open, deference, scores)

    def _deference(self, description: Description, scores: Array) -> Array:
        """What the rules add to the scores, where they are about as good as the model, or better.

        That is so on a story in a strange language, and on a document that they take whole.
        """
        advice = 2 * description["kept by readability-plus"] - 1
        if description.kind is Kind.DOCUMENT:
            lift = np.maximum(_MIN_DOCUMENT_SCORE - scores, 0)
            change: Array = np.where(advice > 0, lift, -_DEFERENCE)
            return change
        is_known = self.first.lexicon.words[description.word_terms.slot] != 0
        is_strange = is_known.sum() < _MIN_KNOWN_WORDS * len(is_known)
        say: Array = _DEFERENCE * is_strange * description["the page is a story"] * advice
        return say


def probability(scores: Array) -> Array:
    found: Array = 1 / (1 + np.exp(-scores.clip(-_MAX_SCORE, _MAX_SCORE)))
    return found
