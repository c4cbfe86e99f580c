"""Mozilla Readability 0.6.0, the algorithm of Firefox's Reader View, in Python."""

from .errors import LimitError, OptionError, ReadabilityError
from .options import OPTION_NAMES
from .predictor import is_probably_readerable
from .reader import Article, parse

__all__ = [
    "OPTION_NAMES",
    "Article",
    "LimitError",
    "OptionError",
    "ReadabilityError",
    "is_probably_readerable",
    "parse",
]
