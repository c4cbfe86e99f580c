"""A page as it would look in an unknown language, on a site that marks nothing up.

Nearly all training pages are in English and of recent make. Copies in this disguise keep a model
from leaning on either.
"""

from dataclasses import replace

import numpy as np

from pithbench_pith.features.first import Description
from pithbench_pith.features.terms import Terms

_LANDMARKS = ("article", "main", "nav", "aside", "header", "footer", "section", "figure")
_MODERN = (
    *(f"inside <{tag}>" for tag in _LANDMARKS),
    "the page has <main>",
    "the page has a date",
    "the page calls itself an article",
    "the page calls itself a product",
)
_NO_TERMS = Terms(*np.zeros((3, 0), np.int32))


def disguised(description: Description, rng: np.random.Generator) -> Description:
    """Its words are always unknown; its landmarks and its class names each half of the time."""
    values, name_terms = description.values.copy(), description.name_terms
    if rng.random() < 0.5:
        values[[description.names.index(name) for name in _MODERN]] = 0
    if rng.random() < 0.5:
        values[[" named " in name for name in description.names]] = 0
        name_terms = _NO_TERMS
    return replace(description, values=values, name_terms=name_terms, word_terms=_NO_TERMS)
