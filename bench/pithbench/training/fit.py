"""Fit a model from nothing, or adjust one to more pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from pithbench.errors import InputError
from pithbench.training.disguise import disguised
from pithbench.training.examples import Example, page_weights
from pithbench.training.groups import deal, group_numbers
from pithbench.training.linear import common_slots, fit_terms
from pithbench.training.network import fit_network
from pithbench.training.sample import BlockSample, draw, fit_trees
from pithbench_corpora.addresses import address_digest
from pithbench_pith.arrays import Array
from pithbench_pith.features.first import Description
from pithbench_pith.model import (
    HOPELESS,
    Adjustment,
    FirstPass,
    Lexicon,
    Model,
    Origin,
    probability,
)

SECOND_TREES = {
    "trees": 200, "num_leaves": 31, "learning_rate": 0.06, "feature_fraction": 0.15,
    "min_data_in_leaf": 20, "min_sum_hessian_in_leaf": 30, "lambda_l2": 200,
}  # fmt: skip
ADJUSTING_TREES = {
    "trees": 60, "num_leaves": 8, "learning_rate": 0.1, "feature_fraction": 0.25,
    "min_data_in_leaf": 10, "min_sum_hessian_in_leaf": 10, "lambda_l2": 50,
}  # fmt: skip
# The trees may only raise a block's score as these features grow, which helps on unseen sites.
_IN_FAVOUR = (
    "kept by",
    "share that readability",
    "first pass",
    "class names",
    "wording",
    "share of the likely",
)
NAME_PENALTY, WORD_PENALTY = 100, 30
ADJUSTING_PENALTY = 30
# A name or word is learned if this many sites have it or, for a user's own sites, this many pages.
MIN_SITES_OF_TERM, MIN_PAGES_OF_TERM = 4, 2
INNER_FOLDS = 3
DISGUISED_SHARE = 0.35


@dataclass(frozen=True)
class _TrainingPage:
    """One page, ready to be fitted to."""

    description: Description
    sample: BlockSample
    group: int


def fit(examples: Sequence[Example], base: Model | None, seed: int) -> Model:
    """Start from `base`, or from nothing if it is None."""
    usable = [one for one in examples if one.rows]
    if not usable:
        raise InputError("too few pages have text to learn from; add pages")
    rng = np.random.default_rng(seed)
    groups = group_numbers(usable, by_site=base is None).tolist()
    prepared = [
        _TrainingPage(one.rows.description, draw(one.rows, weight, rng), group)
        for one, weight, group in zip(
            usable, page_weights(usable, balanced=base is None), groups, strict=True
        )
        if one.rows
    ]
    if base is None:
        copied = [one for one in prepared if rng.random() < DISGUISED_SHARE]
        prepared += [replace(one, description=disguised(one.description, rng)) for one in copied]
    with threadpool_limits(1):  # Sums in another order would give another model.
        model = _adjusted(base, prepared, seed) if base else _from_nothing(prepared, seed)
    return replace(model, origin=_origin(model.origin, examples, seed))


def _from_nothing(prepared: Sequence[_TrainingPage], seed: int) -> Model:
    """The second pass learns from first passes that never saw the page, as will be so in use."""
    folds = deal(np.array([one.group for one in prepared]), INNER_FOLDS, seed).tolist()
    if len(set(folds)) < INNER_FOLDS:
        raise InputError("there are too few sites to train from scratch; leave out --from-scratch")
    values, samples = [], []
    for fold in range(INNER_FOLDS):
        first = _first([one for one, at in zip(prepared, folds, strict=True) if at != fold], seed)
        for page in (one for one, at in zip(prepared, folds, strict=True) if at == fold):
            names, found, scores = first.run(page.description)
            samples.append(page.sample.only(probability(scores) >= HOPELESS))
            values.append(found[:, samples[-1].blocks])
    settings = {
        **SECOND_TREES,
        "monotone_constraints": [int(one.startswith(_IN_FAVOUR)) for one in names],
    }
    return Model(_first(prepared, seed), fit_trees(values, samples, settings, seed))


def _first(prepared: Sequence[_TrainingPage], seed: int) -> FirstPass:
    values = [one.description.values[:, one.sample.blocks] for one in prepared]
    network = fit_network(values, [one.sample for one in prepared], seed)
    return FirstPass(network, _lexicon(prepared, MIN_SITES_OF_TERM, (NAME_PENALTY, WORD_PENALTY)))


def _adjusted(base: Model, prepared: Sequence[_TrainingPage], seed: int) -> Model:
    """Trees learn what the base gets wrong, then names and words learn what is left."""
    values, scores = [], []
    for page in prepared:
        judgement = base.judge(page.description)
        values.append(judgement.values[:, page.sample.blocks])
        scores.append(judgement.scores[page.sample.blocks])
    offset = np.concatenate(scores)
    trees = fit_trees(values, [one.sample for one in prepared], ADJUSTING_TREES, seed, offset)
    offset += trees.scores(np.hstack(values))
    lexicon = _lexicon(prepared, MIN_PAGES_OF_TERM, (ADJUSTING_PENALTY,) * 2, offset)
    return replace(base, adjustments=(*base.adjustments, Adjustment(trees, lexicon)))


def _lexicon(
    prepared: Sequence[_TrainingPage],
    least: int,
    penalties: tuple[int, int],
    offset: Array | None = None,
) -> Lexicon:
    """With an offset, the words learn what the names leave; without, each learn alone."""
    samples, groups = [one.sample for one in prepared], [one.group for one in prepared]
    names = [one.sample.terms(one.description.name_terms) for one in prepared]
    words = [one.sample.terms(one.description.word_terms) for one in prepared]
    found = []
    for terms, penalty in zip((names, words), penalties, strict=True):
        weights, scores = fit_terms(
            terms, common_slots(terms, groups, least), samples, penalty, offset
        )
        found.append(weights)
        offset = None if offset is None else offset + scores
    return Lexicon(*found)


def _origin(base: Origin, examples: Sequence[Example], seed: int) -> Origin:
    corpora = dict.fromkeys([*base.corpora, *(one.corpus for one in examples)])
    pages = sorted({*base.pages, *(one.digest for one in examples)})
    urls = [one.page.url for one in examples if one.page.url]
    addresses = sorted({*base.addresses, *map(address_digest, urls)})
    seen_whole = {one.corpus for one in examples if one.page.tags.get("split") != "tuning"}
    seen_whole |= set(base.corpora) - set(base.tuning_only)
    tuning_only = [name for name in corpora if name not in seen_whole]
    return Origin(
        tuple(corpora), base.credits, tuple(pages), seed, tuple(addresses), tuple(tuning_only)
    )
