"""From a parsed page to its blocks and their features."""

from dataclasses import dataclass

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from pithbench_readability.dom.source import body_of
from pithbench_readability.extract.attempt import Attempt

from .arrays import Array
from .features.first import Description, describe
from .features.places import Hints
from .page import rules
from .page.layout import Layout, lay_out
from .page.outline import Outline, outline_of, without


@dataclass(frozen=True)
class Reading:
    layout: Layout
    outline: Outline
    asides: Array
    """For each piece, whether it is no part of its block, as a tooltip is no part of a sentence."""
    pictures: set[str]
    """The sources of those that readability-plus keeps."""
    description: Description


def read(document: LexborHTMLParser, attempt: Attempt | None) -> Reading | None:
    """None for a page without text. `attempt` is the one that readability-plus chose."""
    layout = lay_out(body_of(document))
    if not layout.pieces:
        return None
    advised = np.zeros(len(layout.pieces), bool)
    kept_texts, pictures = rules.texts_and_pictures(attempt.article) if attempt else ([], set())
    advised[rules.find_pieces(layout.pieces, kept_texts)] = True
    outline = outline_of(layout)
    asides = rules.asides(layout, outline, advised, set(kept_texts))
    outline = without(layout, outline, asides)
    description = describe(layout, outline, _hints(document, attempt, advised))
    return Reading(layout, outline, asides, pictures, description)


def _hints(document: LexborHTMLParser, attempt: Attempt | None, advised: Array) -> Hints:
    tag = document.css_first("meta[property='og:type']")
    og_type = "" if tag is None else (tag.attributes.get("content") or "").lower()
    if attempt is None:
        return Hints(advised, "", "", None, False, og_type)
    metadata = attempt.page.metadata
    is_dated = bool(metadata.published_time)
    return Hints(advised, metadata.title, metadata.excerpt or "", attempt.kind, is_dated, og_type)
