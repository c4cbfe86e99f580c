"""Whether an extractor got a page's title, author and date: [1 if right, 1], if the gold has it."""

from pithbench.score.metric import Counts, Extracted
from pithbench.score.text import tokens
from pithbench_corpora.dates import possible_days
from pithbench_corpora.page import Gold

_BYLINE_FILLERS = frozenset(["by", "and"])


def title_counts(gold: Gold, got: Extracted) -> Counts | None:
    true = tokens(gold.title or "")
    return [int(tokens(got.title) == true), 1] if true else None


def author_counts(gold: Gold, got: Extracted) -> Counts | None:
    true = _names(gold.author or "")
    return [int(_names(got.author) == true), 1] if true else None


def date_counts(gold: Gold, got: Extracted) -> Counts | None:
    true = possible_days(gold.date or "")
    return [int(bool(possible_days(got.date) & true)), 1] if true else None


def _names(byline: str) -> set[str]:
    return set(tokens(byline)) - _BYLINE_FILLERS
