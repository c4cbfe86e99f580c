"""The ways in which metrics add up over pages: their `terms` and `value` functions."""

from collections.abc import Callable

import numpy as np

from pithbench.score.metric import Counts, Floats, Terms, ratio

# The next functions take the counts [shared, in the output, in the gold].


def page_precision(counts: Counts) -> Terms:
    shared, output, gold = counts
    return (shared / output if output else float(not gold), 1)


def page_recall(counts: Counts) -> Terms:
    shared, output, gold = counts
    return (shared / gold if gold else float(not output), 1)


def page_f1(counts: Counts) -> Terms:
    shared, output, gold = counts
    return (2 * shared / (output + gold) if output + gold else 1.0, 1)


def precision_if_output(counts: Counts) -> Terms:
    shared, output, _ = counts
    return (shared / output, 1) if output else (0, 0)


def recall_if_gold(counts: Counts) -> Terms:
    shared, _, gold = counts
    return (shared / gold, 1) if gold else (0, 0)


def both_means(counts: Counts) -> Terms:
    return precision_if_output(counts) + recall_if_gold(counts)


def f1_of_means(sums: Floats) -> Floats:
    precision, recall = ratio(sums), ratio(sums, 2)
    f1 = ratio(np.stack([2 * precision * recall, precision + recall], axis=-1))
    return np.where((precision == 0) | (recall == 0), 0.0, f1)


def pooled_f1(counts: Counts) -> Terms:
    shared, output, gold = counts
    return (2 * shared, output + gold)


def edit_similarity(counts: Counts) -> Terms:
    edits, longer = counts
    return (1 - edits / longer if longer else 1.0, 1)


def pick(count: int, total: int) -> Callable[[Counts], Terms]:
    return lambda counts: (counts[count], counts[total])


def page_share(counts: Counts) -> Terms:
    return (counts[0] / counts[1], 1)
