import numpy as np

from pithbench.score import METRICS


def value(name, *scores):
    """A metric over the pages that `scores` stand for."""
    metric = METRICS[name]
    terms = [metric.terms(score.counts[metric.family]) for score in scores]
    return float(metric.value(np.array(terms, dtype=float).sum(axis=0)))
