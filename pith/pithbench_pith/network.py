"""A neural network of one hidden layer. It errs in other places than trees do, and is quicker."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array


@dataclass(frozen=True)
class Network:
    """`values` has one row a feature and one column a block. Scores are log-odds."""

    centre: Array
    spread: Array
    hidden: Array
    """One row a unit, one column a feature."""
    hidden_bias: Array
    output: Array
    output_bias: Array

    def scores(self, values: Array) -> Array:
        active = np.maximum(self._sums(self._inputs(values)) + self.hidden_bias[:, None], 0)
        scores: Array = np.einsum("u,ub->b", self.output, active) + self.output_bias
        return scores.astype(float)

    def effects(self, values: Array) -> Array:
        """What each feature adds to each block's score, against an average block (DeepLIFT)."""
        inputs, bias = self._inputs(values), self.hidden_bias[:, None]
        sums = self._sums(inputs)
        passed = np.maximum(sums + bias, 0) - np.maximum(bias, 0)
        slopes = self.output[:, None] * passed / np.where(sums == 0, 1, sums)
        effects: Array = inputs * np.einsum("uf,ub->fb", self.hidden, slopes)
        return effects

    def _inputs(self, values: Array) -> Array:
        inputs: Array = (squashed(values) - self.centre[:, None]) / self.spread[:, None]
        return np.ascontiguousarray(inputs)

    def _sums(self, inputs: Array) -> Array:
        # Not by BLAS, whose threads cost more than they save on so little.
        sums: Array = np.einsum("uf,fb->ub", self.hidden, inputs)
        return sums


def squashed(values: Array) -> Array:
    """Lengths and counts on a scale of logarithms; shares hardly change."""
    found: Array = np.copysign(np.log1p(np.abs(values)), values)
    return found
