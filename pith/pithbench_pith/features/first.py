"""All that is known of each block before the model has spoken."""

from dataclasses import dataclass

import numpy as np

from pithbench_readability.extract.attempt import Kind

from ..arrays import Array, ratio
from ..page.layout import Layout
from ..page.outline import Outline
from . import markup
from .hashing import hashed_words
from .marks import enclosures
from .places import Hints, page_features, place_features
from .surroundings import Surroundings, shifted, window
from .terms import Terms, name_terms, word_terms
from .text import text_features
from .topic import topic_features

_CONTAINERS = ("its parent", "its grandparent", "its third container", "its fifth container")
_MAX_NAME_CHARACTERS = 100


@dataclass(frozen=True)
class Description:
    names: tuple[str, ...]
    values: Array
    """One row a feature, one column a block."""
    around: Surroundings
    name_terms: Terms
    word_terms: Terms
    kind: Kind | None
    """What readability-plus takes the page for, if it finds an article."""

    def __getitem__(self, name: str) -> Array:
        row: Array = self.values[self.names.index(name)]
        return row


def describe(layout: Layout, outline: Outline, hints: Hints) -> Description:
    texts = outline.texts
    words = hashed_words([_shortened(name) for name in layout.names], digits=False)
    found = text_features(texts) | markup.markup_features(layout, outline)
    found |= enclosures(words, layout, outline)
    found["kept by readability-plus"] = outline.share_of(hints.kept)
    found |= topic_features(texts, hints.title, hints.excerpt, found["kept by readability-plus"])
    containers, paths = _containers(outline), markup.path_numbers(layout)
    around = _surroundings(outline, containers, paths, found)
    found |= markup.container_features(layout, outline, dict(list(containers.items())[:3]), paths)
    found |= (
        _context(around, found)
        | place_features(layout, outline, found)
        | page_features(found, hints)
    )
    return Description(
        tuple(found),
        np.array(list(found.values()), np.float32),
        around,
        name_terms(words, layout, outline),
        word_terms(texts, around.size, found["heading level"] > 0, around.spans["its section"][1]),
        hints.kind,
    )


def _shortened(name: str) -> str:
    if len(name) <= _MAX_NAME_CHARACTERS:
        return name
    classes, _, others = name.partition("\t")
    return f"{classes[:_MAX_NAME_CHARACTERS]} {others[:_MAX_NAME_CHARACTERS]}"


def _containers(outline: Outline) -> dict[str, Array]:
    owner, outer = outline.owner, outline.outer
    first = np.where(outline.end[owner] - outline.start[owner] > 1, owner, outer[owner])
    third = outer[outer[first]]
    return dict(zip(_CONTAINERS, (first, outer[first], third, outer[outer[third]]), strict=True))


def _surroundings(
    outline: Outline, containers: dict[str, Array], paths: Array, found: dict[str, Array]
) -> Surroundings:
    count = len(outline.owner)
    spans = {name: (outline.start[one], outline.end[one]) for name, one in containers.items()}
    edges = np.concatenate([[0], 1 + np.flatnonzero(found["heading level"][1:]), [count]])
    section = np.searchsorted(edges, np.arange(count), "right")
    spans["its section"] = edges[section - 1], edges[section]
    spans["the 3 blocks before"] = window(count, 3, 0)
    spans["the 3 blocks after"] = window(count, -1, 4)
    spans["the 12 blocks before"] = window(count, 12, 0)
    spans["the 12 blocks after"] = window(count, -1, 13)
    groups = {
        "blocks of the same path": paths[outline.owner],
        "containers of the same path": paths[containers["its parent"]],
    }
    numbered = {name: np.unique(one, return_inverse=True)[1] for name, one in groups.items()}
    return Surroundings(found["length"].astype(float), spans, numbered)


def _context(around: Surroundings, found: dict[str, Array]) -> dict[str, Array]:
    size, links, kept = around.size, found["share in links"], found["kept by readability-plus"]
    rows = [
        np.ones(len(size)),
        size,
        size * links,
        size * kept,
        size * found["ends a sentence"],
        size * found["words shared with the title"],
    ]
    context = {}
    plain = size @ (1 - links)
    for name, sums in around.sums(np.array(rows)).items():
        blocks, text = sums[:2]
        linked, advised, prose, topical = ratio(sums[2:], text)
        context[f"mean length in {name}"] = ratio(text, blocks)
        context[f"share of links in {name}"] = linked
        context[f"share that readability-plus keeps of {name}"] = advised
        context[f"share of sentences in {name}"] = prose
        if not name.startswith("the "):
            context[f"words of the title in {name}"] = topical
            context[f"blocks in {name}"] = blocks
            context[f"share of the page in {name}"] = ratio(text - sums[2], plain)
    for name in ("length", "share in links", "heading level", "kept by readability-plus"):
        context[f"{name}, the block before"] = shifted(found[name], -1)
        context[f"{name}, the block after"] = shifted(found[name], 1)
    return context
