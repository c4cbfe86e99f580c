"""Scoring: label a page once, count what each output got right, and turn counts into metrics."""

from pithbench.score.blocks import LabelledBlock
from pithbench.score.metrics import METRICS, Metric
from pithbench.score.page import Labels, PageScore, label_page, score_output, word_f1
from pithbench.score.places import PLACES
from pithbench.score.source import SourceBlock, source_blocks
from pithbench.score.text import text_digest, tokens

__all__ = [
    "METRICS",
    "PLACES",
    "LabelledBlock",
    "Labels",
    "Metric",
    "PageScore",
    "SourceBlock",
    "label_page",
    "score_output",
    "source_blocks",
    "text_digest",
    "tokens",
    "word_f1",
]
