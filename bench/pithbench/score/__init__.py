"""Scoring: label a page once, count what each output got right, and turn counts into metrics."""

from pithbench.markup.markdown import rendered_text
from pithbench.score.labels import Labels, label_page
from pithbench.score.metric import Metric
from pithbench.score.metrics import METRICS, signatures
from pithbench.score.page import PageScore, score_output, word_f1
from pithbench.score.places import PLACES
from pithbench.score.source import SourceBlock, source_blocks
from pithbench.score.structure.units import KINDS, Unit
from pithbench.score.text import text_digest, tokens
from pithbench.score.tokenizer import Tokenizer, load_tokenizer

__all__ = [
    "KINDS",
    "METRICS",
    "PLACES",
    "Labels",
    "Metric",
    "PageScore",
    "SourceBlock",
    "Tokenizer",
    "Unit",
    "label_page",
    "load_tokenizer",
    "rendered_text",
    "score_output",
    "signatures",
    "source_blocks",
    "text_digest",
    "tokens",
    "word_f1",
]
