"""Cut a page into blocks of text at its block-level elements."""

from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from pithbench.markup.document import parse_page
from pithbench.score.places import BODY, place_of
from pithbench_corpora import UnreadablePage

_BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu
    nav ol option p pre section select summary table td textarea th tr ul""".split()  # noqa: SIM905
)
_UNREAD_TAGS = ["script", "style", "template", "iframe", "noembed", "noframes"]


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


def source_blocks(html: str) -> list[SourceBlock]:
    """The page's text blocks in source order, hidden ones included: extractors see those too."""
    try:
        tree = parse_page(html)
    except UnreadablePage:
        return []
    tree.strip_tags(_UNREAD_TAGS)
    if tree.body is None:
        return []
    elements, runs = _walk(tree.body)
    for element in reversed(elements):
        if element.parent:
            element.parent.characters += element.characters
    for element in elements:
        if element.parent and element.characters:
            share = element.characters / elements[0].characters
            attributes = element.node.attributes
            element.place = place_of(element.tag, attributes, share, element.parent.place)
    return [SourceBlock(text, element.place) for text, element in runs]


def _walk(body: LexborNode) -> tuple[list[_Element], list[tuple[str, _Element]]]:
    """The block-level elements in source order, and each run of text with its element."""
    current = _Element(body, "body", None)
    elements = [current]
    runs = []
    pieces: list[str] = []

    def end_run() -> None:
        if pieces and (text := " ".join("".join(pieces).split())):
            runs.append((text, current))
            current.characters += len(text)
        pieces.clear()

    # For each open element: where to go on after it, and the block that holds it.
    stack: list[tuple[LexborNode | None, _Element]] = [(body.first_child, current)]
    while stack:
        node, outer = stack.pop()
        if outer is not current:
            end_run()
            current = outer
        while node is not None:
            tag = node.tag
            if tag == "-text":
                pieces.append(node.text_content or "")
                node = node.next
                continue
            stack.append((node.next, current))
            if tag in _BLOCK_TAGS:
                end_run()
                current = _Element(node, tag, current)
                elements.append(current)
            elif tag == "br":
                pieces.append(" ")
            node = node.first_child
    end_run()
    return elements, runs
