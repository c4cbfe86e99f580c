"""A learned extractor of a web page's main content."""

from pithbench_readability import Article, LimitError

from .errors import ModelError
from .explanation import Explanation, explain
from .model import Model
from .model_file import load_model
from .reader import parse

__all__ = [
    "Article",
    "Explanation",
    "LimitError",
    "Model",
    "ModelError",
    "explain",
    "load_model",
    "parse",
]
