"""The kinds of cut that make a page smaller. A cut is the spans that go together."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from html import unescape
from itertools import accumulate, pairwise

from pithbench.markup.spans import COMMENT, DOCTYPE, TEXT, Node, Span
from pithbench.score.text import letters_of

Cut = list[Span]

_BULK_TAGS = frozenset({COMMENT, "script", "style", "svg", "link", "meta", "noscript", "template"})
# Without these, what is left would not read as a page, to people or to extractors.
_SKELETON_TAGS = frozenset({"html", "head", "title", "body", "p", "li", "tr", "td", "th"})
_NAMING_ATTRIBUTES = ("class", "id", "role")
_ATTRIBUTE = re.compile(r"""\s*+([^\s=>/]+)(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*))?|[\s/]+""")
_PHRASE = re.compile(r".{1,80}?[.!?。]\s*|.{1,80}\s|.{1,80}", re.DOTALL)
_BLANKS = re.compile(r"[ \t\r\n]{2,}")


def bulk(nodes: list[Node]) -> list[Cut]:
    """What is most of a page's bytes and rarely the cause. Without it, every trial is faster."""
    return [[(node.start, node.end)] for node in nodes if node.tag in _BULK_TAGS]


def subtrees(html: str, nodes: list[Node], depth: int) -> list[Cut]:
    return [
        [(node.start, node.end)]
        for node in nodes
        if node.depth == depth and node.tag != DOCTYPE and html[node.start : node.end].strip()
    ]


def wrappers(nodes: list[Node], protected: Collection[Node]) -> list[Cut]:
    """An element's tags, without what they hold."""
    return [
        [(node.start, node.inner_start), (node.inner_end, node.end)]
        for node in nodes
        if node.is_element and node not in protected and node.tag not in _SKELETON_TAGS | _BULK_TAGS
    ]


def attributes(html: str, nodes: list[Node], protected: Collection[Node]) -> list[Cut]:
    return [
        [match.span()]
        for node in nodes
        if node.is_element
        for match in attributes_of(html, node)
        if not (node in protected and match[1].lower() in _NAMING_ATTRIBUTES)
    ]


def attributes_of(html: str, node: Node) -> list[re.Match[str]]:
    found = _ATTRIBUTE.finditer(html, node.start + 1 + len(node.tag), node.inner_start)
    return [match for match in found if match[1]]


def phrases(html: str, nodes: list[Node]) -> list[Cut]:
    return [[match.span()] for match in _in_text(_PHRASE, html, nodes) if match[0].strip()]


def blanks(html: str, nodes: list[Node]) -> list[Cut]:
    """Each run of white space, but for one character: a line break, if it has one."""
    cuts = []
    for match in _in_text(_BLANKS, html, nodes):
        kept = match.start() + max(match[0].find("\n"), 0)
        cuts.append([(match.start(), kept), (kept + 1, match.end())])
    return cuts


def setting(html: str, nodes: list[Node], text: str) -> set[Node]:
    """The elements that set `text` (as `letters_of`) apart from the rest of the page.

    These are its ancestors, below the one that also holds most other text, and their siblings.
    """
    held = holders(html, nodes, text)
    other_letters: Counter[Node | None] = Counter(
        {node: len(own) for node, own in _texts(html, nodes)}
    )
    for node in held:
        other_letters[node] = 0
    for node in reversed(nodes):
        other_letters[node.parent] += other_letters[node]

    parents = set()
    for holder in held:
        inner: Node | None = holder
        while inner and 2 * other_letters[inner] <= other_letters[None]:
            inner = inner.parent
            parents.add(inner)
    return {node for node in nodes if node.parent in parents}


def holders(html: str, nodes: list[Node], text: str) -> list[Node]:
    """The text nodes in which `text` (as `letters_of`) first stands."""
    texts = _texts(html, nodes)
    return [texts[at][0] for at in covering([own for _, own in texts], text)]


def covering(pieces: Sequence[str], text: str) -> list[int]:
    """The positions of the pieces in which `text` first stands, if they are read as one."""
    start = "".join(pieces).find(text)
    bounds = pairwise(accumulate(map(len, pieces), initial=0)) if start >= 0 else ()
    return [at for at, (low, high) in enumerate(bounds) if low < start + len(text) and high > start]


def _texts(html: str, nodes: list[Node]) -> list[tuple[Node, str]]:
    return [(n, letters_of(unescape(html[n.start : n.end]))) for n in nodes if n.tag == TEXT]


def _in_text(pattern: re.Pattern[str], html: str, nodes: list[Node]) -> Iterator[re.Match[str]]:
    for node in nodes:
        if node.tag == TEXT:
            yield from pattern.finditer(html, node.start, node.end)
