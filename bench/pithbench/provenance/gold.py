"""How good some outputs of one page are, where the page has gold."""

from collections.abc import Sequence
from functools import partial

from pithbench.runs.store.outputs import RawText
from pithbench.score import word_f1
from pithbench.score.labels import gold_text
from pithbench.workers.processes import OverLimit, ordered_map
from pithbench_corpora import Gold


def word_f1s(gold: Gold, outputs: Sequence[RawText]) -> list[float | None]:
    """For each output. None without gold text, or past the limits."""
    if not gold.has_text:
        return [None] * len(outputs)
    scores = ordered_map(partial(_word_f1, gold), outputs, 1)
    return [None if isinstance(score, OverLimit) else score for score in scores]


def _word_f1(gold: Gold, output: RawText) -> float:
    return word_f1(gold_text(gold) or "", output.rendered())
