"""Fit a network by AdamW. Features are dropped at random, so that it leans on none of them."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from pithbench.training.sample import BlockSample
from pithbench_pith.arrays import Array
from pithbench_pith.model_file import as_stored
from pithbench_pith.network import Network, squashed

UNITS = 64
EPOCHS, MIN_STEPS, WARM_UP_STEPS = 3, 300, 50
BATCH = 256
RATE, DECAY, DROPOUT = 0.003, 0.6, 0.4
_MIN_SPREAD = 0.1
_MASKS = 4096


def fit_network(values: Sequence[Array], samples: Sequence[BlockSample], seed: int) -> Network:
    """`values` holds, for each page, the features of its sampled blocks."""
    inputs = squashed(np.concatenate([one.T for one in values]))
    target = np.concatenate([one.target for one in samples]).astype(np.float32)
    weight = np.concatenate([one.weight for one in samples])
    centre, spread = as_stored(inputs.mean(axis=0)), as_stored(inputs.std(axis=0) + _MIN_SPREAD)
    inputs = np.ascontiguousarray((inputs - centre) / spread)

    rng = np.random.default_rng(seed)
    shapes = ((UNITS, len(centre)), 0.04), (UNITS, 0), (UNITS, 0.1), (1, 0)
    parameters = [rng.normal(0, size, shape).astype(np.float32) for shape, size in shapes]
    means, squares = ([np.zeros_like(one) for one in parameters] for _ in range(2))
    masks = ((rng.random((_MASKS + BATCH, len(centre))) > DROPOUT) / (1 - DROPOUT)).astype(
        np.float32
    )
    steps = max(EPOCHS * len(target) // BATCH, MIN_STEPS)
    for step, batch in enumerate(rng.choice(len(target), (steps, BATCH), p=weight / weight.sum())):
        mask = masks[rng.integers(_MASKS) :][:BATCH]
        rate = RATE * min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
        gradients = _gradients(parameters, inputs[batch] * mask, target[batch])
        for value, gradient, mean, square in zip(
            parameters, gradients, means, squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            value -= rate * (mean / (np.sqrt(square) + 1e-6) + DECAY * value)
    return Network(centre, spread, *map(as_stored, parameters))


def _gradients(parameters: Sequence[Array], inputs: Array, target: Array) -> list[Array]:
    hidden, hidden_bias, output, output_bias = parameters
    active = np.maximum(inputs @ hidden.T + hidden_bias, 0)
    error = (expit(active @ output + output_bias) - target) / len(target)
    back = np.outer(error, output) * (active > 0)
    return [back.T @ inputs, back.sum(axis=0), error @ active, error.sum(keepdims=True)]
