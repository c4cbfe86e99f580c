"""Mozilla Readability 0.6.0, the algorithm of Firefox's Reader View, in Python."""

from .errors import LimitError, OptionError, ReadabilityError
from .explain.explanation import Explanation, explain
from .options import OPTION_NAMES
from .predictor import is_probably_readerable
from .reader import Article, parse
from .repairs import REPAIRS

__all__ = [
    "OPTION_NAMES",
    "REPAIRS",
    "Article",
    "Explanation",
    "LimitError",
    "OptionError",
    "ReadabilityError",
    "explain",
    "is_probably_readerable",
    "parse",
]
