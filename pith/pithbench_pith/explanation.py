"""Each block's probability, and the features that decided it."""

from dataclasses import dataclass

import numpy as np

from pithbench_readability import Article

from .arrays import Array, ratio
from .choice import Choice
from .model import Model
from .reader import ModelSource, extract, resolve
from .reading import Reading

_FEATURES_SHOWN = 5
_PATH_STEPS = 4
# These features of the second pass only repeat the first, whose own reasons say more.
_ECHO = "first pass"


@dataclass(frozen=True)
class Feature:
    name: str
    value: float
    effect: float
    """What it adds to the block's log-odds. Above zero, it speaks for keeping."""


@dataclass(frozen=True)
class Block:
    text: str
    path: str
    """The block's element and its nearest ancestors."""
    probability: float
    kept: bool
    """Below the threshold, a block is kept only to close a small gap between kept ones."""
    features: tuple[Feature, ...]
    """The strongest first."""


@dataclass(frozen=True)
class Explanation:
    article: Article | None
    threshold: float | None
    """The probability from which a block of this page is kept; None if it has no text."""
    blocks: tuple[Block, ...]


def explain(
    html: str | bytes,
    url: str | None = None,
    content_type: str | None = None,
    *,
    model: ModelSource = None,
) -> Explanation:
    """As `parse`, with the reasons."""
    chosen = resolve(model)
    seen: list[tuple[float, tuple[Block, ...]]] = []

    def watch(reading: Reading, choice: Choice) -> None:
        seen.append((choice.threshold, _blocks(reading, choice, chosen)))

    article = extract(html, url, content_type, chosen, watch)
    return Explanation(article, *seen[0]) if seen else Explanation(article, None, ())


def _blocks(reading: Reading, choice: Choice, model: Model) -> tuple[Block, ...]:
    names, values = choice.judgement.names, choice.judgement.values
    effects = _effects(reading, choice, model)
    strongest = np.argsort(-np.abs(effects), axis=0, kind="stable")[:_FEATURES_SHOWN].T
    return tuple(
        Block(
            text,
            _path(reading, index),
            float(choice.probabilities[index]),
            bool(choice.kept[index]),
            tuple(
                Feature(
                    names[at],
                    round(float(values[at, index]), 4),
                    round(float(effects[at, index]), 4),
                )
                for at in strongest[index]
            ),
        )
        for index, text in enumerate(reading.outline.texts)
    )


def _effects(reading: Reading, choice: Choice, model: Model) -> Array:
    """Those of the pass that decided, with the adjustments' added."""
    judgement, description = choice.judgement, reading.description
    names, values, is_open = judgement.names, judgement.values, judgement.is_open
    effects = np.zeros(values.shape)
    if is_open.any():
        effects[:, is_open] = model.second.effects(values[:, is_open])
    effects[names.index("kept by readability-plus")] += judgement.deference
    for adjustment in model.adjustments:
        effects += adjustment.trees.effects(values)
        effects[[names.index("class names"), names.index("wording")]] += adjustment.lexicon.scores(
            description
        )
    first = model.first.network.effects(description.values)
    # The first pass's say in the second is handed on to its features, each by its part in it.
    handed = effects[names.index(_ECHO)].copy()
    effects[names.index(_ECHO)] = 0
    alike = np.maximum(first * np.sign(handed), 0)
    effects[: len(first)] += handed * ratio(alike, alike.sum(axis=0)) + first * ~is_open
    return effects


def _path(reading: Reading, block: int) -> str:
    layout = reading.layout
    steps: list[str] = []
    index = reading.outline.owner[block]
    while index and len(steps) < _PATH_STEPS:
        classes = layout.names[layout.name[index]].partition("\t")[0].split()
        steps.append(".".join([layout.tags[layout.tag[index]], *classes[:1]]))
        index = layout.parent[index]
    return " > ".join(reversed(steps if index else [*steps, "body"]))
