"""Where a block stands on its page, and what kind of page that is."""

from dataclasses import dataclass

import numpy as np

from pithbench_readability.extract.attempt import Kind

from ..arrays import Array, nearest, ratio, running
from ..page.layout import Layout
from ..page.outline import Outline
from .surroundings import gaps, share_before

_PROSE_LENGTH = 80
_TELLING_NAMES = ("comment", "post", "product", "card")


@dataclass(frozen=True)
class Hints:
    """What readability-plus made of the page."""

    kept: Array
    """For each piece."""
    title: str
    excerpt: str
    kind: Kind | None
    is_dated: bool
    og_type: str


def place_features(layout: Layout, outline: Outline, found: dict[str, Array]) -> dict[str, Array]:
    size, kept, level = found["length"], found["kept by readability-plus"], found["heading level"]
    plain = size * (1 - found["share in links"])
    index, before = np.arange(len(size)), running(size)
    headline = int(np.argmax(found["likeness to the title"] * (1 + (level > 0)) + (level == 1)))
    places = {
        "place on the page": share_before(size),
        "place in the text outside links": share_before(plain),
        "place in what readability-plus keeps": share_before(size * kept),
        "blocks after the headline": index - headline,
        "text after the headline": before[:-1] - before[headline],
        "depth against the kept text": found["depth"]
        - ratio(found["depth"] @ (size * kept), size @ kept),
    }
    for name, anchor in (
        ("the headline", headline),
        ("the longest kept block", np.argmax(plain * (kept + 0.01))),
    ):
        shared = nearest(layout.parent, (outline.start <= anchor) & (anchor < outline.end))[
            outline.owner
        ]
        places[f"share of the page in its container with {name}"] = (
            before[outline.end[shared]] - before[outline.start[shared]]
        ) / before[-1]
    for name, marked in (("kept text", kept > 0.5), ("prose", plain > _PROSE_LENGTH)):
        places[f"text since {name}"], places[f"text until {name}"] = gaps(marked, size)
    return places


def page_features(found: dict[str, Array], hints: Hints) -> dict[str, Array]:
    size, kept = found["length"], found["kept by readability-plus"]
    plain = size * (1 - found["share in links"])
    facts = {
        "the page is a story": hints.kind is Kind.STORY,
        "the page has a date": hints.is_dated,
        "the page calls itself an article": "article" in hints.og_type,
        "the page calls itself a product": "product" in hints.og_type,
        "the page has <main>": found["inside <main>"].any(),
        "text that readability-plus keeps": size @ kept,
        "share of the page that readability-plus keeps": ratio(plain @ kept, plain.sum()),
        "share of sentences in the kept text": ratio(
            (size * kept) @ found["ends a sentence"], size @ kept
        ),
        "prices on the page": np.count_nonzero(found["currency signs"] * (size < _PROSE_LENGTH)),
    }
    for word in _TELLING_NAMES:
        is_inside = found[f"inside an element named {word!r}"] > 0.5
        facts[f"share of the page in small elements named {word!r}"] = ratio(
            plain @ is_inside, plain.sum()
        )
    return {name: np.full(len(size), fact) for name, fact in facts.items()}
