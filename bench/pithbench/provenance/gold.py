"""How good some outputs of one page are, where the page has gold."""

from collections.abc import Sequence
from functools import partial

from pithbench.score import rendered_text, word_f1
from pithbench.score.labels import gold_text
from pithbench.workers.processes import OverLimit, ordered_map
from pithbench_corpora import Gold


def word_f1s(gold: Gold, outputs: Sequence[tuple[str, bool]]) -> list[float | None]:
    """For each text, and whether it is Markdown. None without gold text, or past the limits."""
    if not gold.has_text:
        return [None] * len(outputs)
    scores = ordered_map(partial(_word_f1, gold), outputs, 1)
    return [None if isinstance(score, OverLimit) else score for score in scores]


def _word_f1(gold: Gold, output: tuple[str, bool]) -> float:
    text, is_markdown = output
    return word_f1(gold_text(gold) or "", rendered_text(text) if is_markdown else text)
