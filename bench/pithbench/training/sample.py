"""The blocks that a model is fitted to: all that matter much, and a share of the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pithbench.training.examples import BlockTargets
from pithbench_pith.arrays import Array
from pithbench_pith.features.terms import Terms
from pithbench_pith.trees import Trees, lightgbm

# A block of this weight, or more, is always drawn.
_SURE_WEIGHT = 1 / 130
# Plain menus are most of all blocks, and teach little.
_MENU_CHANCE = 0.2
# Weights are scaled so that a typical block has about 1, which the penalties assume.
_SCALE = 100

# One thread and no timing of strategies, so that a seed gives one model.
_COMMON = {
    "objective": "cross_entropy", "max_bin": 63, "bin_construct_sample_cnt": 30_000,
    "num_threads": 1, "deterministic": True, "force_col_wise": True, "verbose": -1,
}  # fmt: skip


@dataclass(frozen=True)
class BlockSample:
    """The blocks that were drawn from one page."""

    blocks: Array
    target: Array
    weight: Array

    def terms(self, terms: Terms) -> Terms:
        """The page's terms, as if it had only these blocks."""
        start, end = np.searchsorted(self.blocks, [terms.start, terms.end]).astype(np.int32)
        return Terms(terms.slot[end > start], start[end > start], end[end > start])

    def only(self, marked: Array) -> "BlockSample":
        """`marked` has a value for every block of the page."""
        chosen = marked[self.blocks]
        return BlockSample(self.blocks[chosen], self.target[chosen], self.weight[chosen])


def draw(rows: BlockTargets, page_weight: float, rng: np.random.Generator) -> BlockSample:
    features, weight = rows.description, rows.weight * page_weight
    is_menu = (
        (features["share in links"] > 0.9)
        & (features["share of links in its grandparent"] > 0.8)
        & (features["kept by readability-plus"] == 0)
        & (rows.target == 0)
    )
    chance = np.minimum(1, weight / _SURE_WEIGHT * np.where(is_menu, _MENU_CHANCE, 1))
    blocks = np.flatnonzero(rng.random(len(chance)) < chance)
    return BlockSample(blocks, rows.target[blocks], (_SCALE * weight / chance)[blocks])


def fit_trees(
    values: Sequence[Array],
    samples: Sequence[BlockSample],
    settings: Mapping[str, Any],
    seed: int,
    offset: Array | None = None,
) -> Trees:
    """`values` holds, for each page, the features of its sampled blocks."""
    parameters = {**_COMMON, **settings, "seed": seed}
    trees = parameters.pop("trees")
    data = lightgbm().Dataset(
        np.concatenate([one.T for one in values]),
        np.concatenate([one.target for one in samples]),
        weight=np.concatenate([one.weight for one in samples]),
        init_score=offset,
        params=parameters,
    )
    return Trees(lightgbm().train(parameters, data, trees).model_to_string())
