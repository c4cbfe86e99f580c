"""What the markup says about each stretch of a page's text."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from pithbench.markup.document import BLOCK_TAGS
from pithbench.score.places import REGIONS
from pithbench.score.source import Source
from pithbench.score.walking import walk
from pithbench.score.words import letters_and_count

TraitKind = Literal[
    "class", "id", "word", "tag", "role", "attribute", "structure", "place", "position", "outcome"
]

# Text under more traits than this keeps the innermost, so that deep nesting stays cheap.
MAX_TRAITS = 150
MAX_NAME_CHARACTERS = 60

_STRUCTURES = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], "headings"),
    **dict.fromkeys(["ul", "ol", "dl"], "lists"),
    **dict.fromkeys(["pre", "code", "kbd", "samp", "tt"], "code"),
}
# These say no more than the table around them.
_IMPLIED_TAGS = frozenset(["tbody", "tr"])
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


class Trait(NamedTuple):
    """A `word` is part of a class or an id, as `related` is of `related-posts`."""

    kind: TraitKind
    name: str


Traits = tuple[Trait, ...]


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def read_stretches(source: Source, block_starts: Sequence[int]) -> Iterator[tuple[int, Traits]]:
    """For each stretch of text, the letter of the page at which it starts, and the traits of all
    the elements around it, the outermost first.

    `block_starts` gives the first letter of each block, and then the number of letters.
    """
    position = block = 0
    around: list[Traits] = []
    for node, is_end in walk(source.tree.body):
        if is_end:
            around.pop()
        elif not around:  # The body is around all text, and so explains none.
            around.append(())
        elif node.is_element_node:
            # Letters can merge across elements, so the count starts afresh at each block.
            if node.tag in BLOCK_TAGS:
                position = block_starts[source.starts[node.mem_id]]
            around.append(tuple(dict.fromkeys([*around[-1], *_own_traits(node)]))[-MAX_TRAITS:])
        elif letters := len(letters_and_count(node.text_content or "")[0]):
            while block + 1 < len(source.blocks) and block_starts[block + 1] <= position:
                block += 1
            place = source.blocks[block].place
            yield position, (*around[-1], Trait("place", place)) if place in REGIONS else around[-1]
            position += letters


def _own_traits(node: LexborNode) -> Iterator[Trait]:
    """Where several cover the same text, the first names the cause."""
    tag, attributes = node.tag or "", node.attributes

    def values(attribute: str) -> list[str]:
        given = (attributes.get(attribute) or "").split()[:MAX_TRAITS]
        return [value for value in given if len(value) <= MAX_NAME_CHARACTERS]

    if tag not in _IMPLIED_TAGS:
        yield Trait("tag", tag[:MAX_NAME_CHARACTERS])
    yield from (Trait("role", role.lower()) for role in values("role"))
    yield from (Trait("class", name) for name in values("class"))
    yield from (Trait("id", name) for name in values("id"))
    for name in values("class") + values("id"):
        yield from (Trait("word", word) for word in words_of(name))
    yield from (Trait("attribute", f"itemprop={name}") for name in values("itemprop"))
    if "hidden" in attributes:
        yield Trait("attribute", "hidden")
    if values("aria-hidden") == ["true"]:
        yield Trait("attribute", "aria-hidden=true")
    if hiding := _HIDING_STYLE.search(attributes.get("style") or ""):
        yield Trait("attribute", f"style={''.join(hiding[0].lower().split())}")
    if tag in _STRUCTURES:
        yield Trait("structure", _STRUCTURES[tag])
