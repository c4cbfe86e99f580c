"""Cut a page into blocks of text at its block-level elements."""

from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pithbench.markup.document import BLOCK_TAGS, parse_page
from pithbench.score.places import BODY, place_of
from pithbench.score.text import collapsed
from pithbench_corpora import UnreadablePage

UNREAD_TAGS = frozenset(["script", "style", "template", "iframe", "noembed", "noframes"])


@dataclass(frozen=True, slots=True)
class SourceBlock:
    """A run of text with no block-level boundary in it. Whitespace is collapsed."""

    text: str
    place: str


@dataclass(slots=True)
class _Element:
    node: LexborNode
    tag: str
    parent: "_Element | None"
    characters: int = 0
    place: str = BODY


@dataclass(frozen=True)
class Source:
    """A parsed page and its blocks. The two tables of elements are keyed by `mem_id`."""

    tree: LexborHTMLParser
    blocks: list[SourceBlock]
    starts: dict[int, int]  # The block in which an element starts.
    ends: dict[int, int]  # The first block after a block-level element.

    @property
    def title(self) -> str:
        title = self.tree.css_first("title")
        return collapsed(title.text()) if title else ""

    def span(self, node: LexborNode) -> tuple[int, int]:
        """An element's blocks, as start and stop. An inline one has the block that it starts in."""
        identity, last = node.mem_id, len(self.blocks)
        start = self.starts.get(identity, last)
        return start, self.ends.get(identity, start + (start < last))


def source_blocks(html: str) -> list[SourceBlock]:
    """The page's text blocks in source order, hidden ones included: extractors see those too.

    A page past the parser's limits has none. `read_source` says why.
    """
    try:
        return read_source(html).blocks
    except UnreadablePage:
        return []


def read_source(html: str) -> Source:
    """Raises UnreadablePage for a page past the parser's limits."""
    source = Source(parse_page(html), [], {}, {})
    if source.tree.body is None:
        return source
    elements, runs = _walk(source.tree.body, source.starts, source.ends)
    for element in reversed(elements):
        if element.parent:
            element.parent.characters += element.characters
    for element in elements:
        if element.parent and element.characters:
            share = element.characters / elements[0].characters
            attributes = element.node.attributes
            element.place = place_of(element.tag, attributes, share, element.parent.place)
    source.blocks.extend(SourceBlock(text, element.place) for text, element in runs)
    return source


def _walk(
    body: LexborNode, starts: dict[int, int], ends: dict[int, int]
) -> tuple[list[_Element], list[tuple[str, _Element]]]:
    """The block-level elements in source order, and each run of text with its element."""
    current = _Element(body, "body", None)
    elements = [current]
    runs: list[tuple[str, _Element]] = []
    pieces: list[str] = []

    def end_run() -> None:
        if pieces and (text := collapsed("".join(pieces))):
            runs.append((text, current))
            current.characters += len(text)
        pieces.clear()

    # For each open element: where to go on after it, and the block that holds it.
    stack: list[tuple[LexborNode | None, _Element]] = [(body.first_child, current)]
    while stack:
        node, outer = stack.pop()
        if outer is not current:
            end_run()
            ends[current.node.mem_id] = len(runs)
            current = outer
        while node is not None:
            tag = node.tag
            if tag == "-text":
                pieces.append(node.text_content or "")
                node = node.next
                continue
            stack.append((node.next, current))
            if tag in BLOCK_TAGS:
                end_run()
                current = _Element(node, tag, current)
                elements.append(current)
            elif tag == "br":
                pieces.append(" ")
            starts[node.mem_id] = len(runs)
            node = None if tag in UNREAD_TAGS else node.first_child
    end_run()
    return elements, runs
