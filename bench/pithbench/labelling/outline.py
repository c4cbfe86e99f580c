"""A page as a person labels it: the scorer's blocks, in the boxes that hold them.

Only the tags and styles named here are taken from its markup, so nothing of it can run or load.
"""

import re
from bisect import bisect
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Literal

from rapidfuzz.distance import Levenshtein
from selectolax.lexbor import LexborNode

from pithbench.labelling.layout import lays_out
from pithbench.labelling.listings import language_of, listing_text
from pithbench.markup.document import BLOCK_TAGS
from pithbench.score import SourceBlock
from pithbench.score.source import UNREAD_TAGS, read_source
from pithbench.score.structure.formulas import formula_elements
from pithbench.score.structure.links import Address
from pithbench_corpora import UnreadablePage

MAX_BLOCKS = 50_000
# Deeper boxes are dissolved, plain ones first. Their blocks stay.
_MAX_PLAIN_DEPTH, _MAX_DEPTH = 60, 100

HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
TABLE_PARTS = frozenset(["caption", "tr", "td", "th"])
_STRUCTURAL = HEADINGS | TABLE_PARTS | {"table", "ul", "ol", "li", "blockquote"}
_STYLES = {"b": "strong", "strong": "strong", "i": "em", "em": "em", "code": "code", "tt": "code"}
_STYLES |= {"sup": "sup", "sub": "sub"}
# Scoring normalises these to the plain signs, so plain text can say 10⁶ and have the same words.
_RAISED = {
    "sup": str.maketrans(
        "0123456789+-\u2212=()., abcdeijkmnprtxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾·, ᵃᵇᶜᵈᵉⁱʲᵏᵐⁿᵖʳᵗˣʸᶻ"
    ),
    "sub": str.maketrans("0123456789+-\u2212=()., aeijkmnptx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎., ₐₑᵢⱼₖₘₙₚₜₓ"),
}
_NUMBERS = ("colspan", "rowspan", "start")
_NAME_CHARACTERS = 40


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a block in one style. A `sign` is a link such as the ¶ after a heading."""

    text: str = ""
    kind: Literal["text", "break", "formula", "listing", "sign"] = "text"
    styles: tuple[str, ...] = ()
    href: str = ""
    language: str = ""

    @property
    def spelled(self) -> str:
        """As plain text. A raised word, such as the "st" of 1st, stays as it is."""
        if self.kind in ("break", "formula"):
            return "\n" if self.kind == "break" else f"${self.text}$"
        text = self.text if self.kind == "listing" else re.sub(r"\s+", " ", self.text)
        for table in (_RAISED[style] for style in self.styles if style in _RAISED):
            if all(ord(sign) in table for sign in text) and not re.search("[a-z]{2}", text):
                return text.translate(table)
        return text

    @property
    def is_plain(self) -> bool:
        return self.kind == "text" and not self.styles and not self.href


@dataclass(frozen=True)
class Block:
    """One of the scorer's blocks, or all those of a listing. Line numbers have no `pieces`."""

    pieces: list[Piece]
    sources: list[SourceBlock]
    in_cell: bool

    @cached_property
    def text(self) -> str:
        if self.pieces and self.pieces[0].kind == "listing":
            return self.pieces[0].text
        lines = "".join(piece.spelled for piece in self.pieces).split("\n")
        return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))

    def reworded(self, wording: str) -> "Block":
        """The block with another text. What is left of the old one keeps its styles and links."""
        if self.pieces[0].kind == "listing":
            return replace(self, pieces=[replace(self.pieces[0], text=wording)])
        old = [piece.spelled for piece in self.pieces]
        ends, new = list(accumulate(map(len, old))), [""] * len(old)
        for _, start, stop, first, last in Levenshtein.opcodes("".join(old), wording).as_list():
            for offset, sign in enumerate(wording[first:last]):
                # Text typed at the edge of a link or a style goes to the plainer side.
                sides = {start + offset} if stop > start else {max(start - 1, 0), start}
                owners = sorted(min(bisect(ends, side), len(old) - 1) for side in sides)
                new[min(owners, key=lambda at: not self.pieces[at].is_plain)] += sign
        pieces = [
            piece if text == before else replace(piece, text=text, kind="text")
            for piece, before, text in zip(self.pieces, old, new, strict=True)
        ]
        return replace(self, pieces=pieces)


@dataclass
class Box:
    """`tag` is `div` unless Markdown has the structure. A child is a box, or a block's index.

    It holds the blocks from `start` to `stop`.
    """

    tag: str
    name: str
    start: int = 0
    stop: int = 0
    numbers: dict[str, int] = field(default_factory=dict)
    children: list["Box | int"] = field(default_factory=list)


@dataclass(frozen=True)
class Outline:
    root: Box
    blocks: list[Block]
    title: str
    base: str


def outline_of(html: str, url: str | None) -> Outline:
    """Raises UnreadablePage past the limits."""
    return _Walk(html, url).outline()


class _Walk:
    def __init__(self, html: str, url: str | None) -> None:
        self._source = read_source(html)
        self._address = Address(url, self._source.tree)
        self._formulas: dict[int, str] = {}
        self._boxes = [Box("div", "body")]
        self._blocks: list[Block] = []
        self._pieces: list[Piece] = []
        self._sources_done = 0

    def outline(self) -> Outline:
        tree = self._source.tree
        if tree.body is not None:
            self._formulas = {node.mem_id: tex for node, tex in formula_elements(tree.body) if tex}
            self._read(tree.body)
        title, base = tree.css_first("title"), tree.css_first("base[href]")
        return Outline(
            self._boxes[0],
            self._blocks,
            title=" ".join(title.text().split()) if title else "",
            base=base.attrs.sget("href") if base else "",
        )

    def _read(self, body: LexborNode) -> None:
        """An entry of the stack is a node and its style, or a node to leave and the boxes then."""
        stack: list[tuple[LexborNode | None, Piece | int]] = [(body.first_child, Piece())]
        while stack:
            node, style = stack.pop()
            if node is None:
                continue
            if isinstance(style, int):
                self._end_block(self._source.ends[node.mem_id])
                del self._boxes[style:]
                continue
            stack.append((node.next, style))
            if _is_preview(node):
                continue
            if node.tag in BLOCK_TAGS:
                self._end_block(self._source.starts[node.mem_id])
                stack.append((node, len(self._boxes)))
                self._open_box(node)
            if not self._take_whole(node, style):
                stack.append((node.first_child, self._styled(node, style)))
        self._end_block(len(self._source.blocks))

    def _take_whole(self, node: LexborNode, style: Piece) -> bool:
        """Whether the node is dealt with, so that its children are not read."""
        if node.is_text_node:
            self._pieces.append(replace(style, text=node.text_content or ""))
        elif tex := self._formulas.get(node.mem_id):
            self._pieces.append(Piece(" ".join(tex.split()), "formula"))
        elif node.tag == "br":
            self._pieces.append(replace(style, kind="break"))
        elif node.tag == "pre":
            self._pieces.append(Piece(listing_text(node), "listing", language=language_of(node)))
        else:
            return not node.is_element_node or node.tag in UNREAD_TAGS
        return True

    def _styled(self, node: LexborNode, outer: Piece) -> Piece:
        if (style := _STYLES.get(node.tag or "")) and style not in outer.styles:
            return replace(outer, styles=(*outer.styles, style))
        if node.tag == "a" and (href := node.attrs.sget("href")):
            if self._address.target(href):
                return replace(outer, href=href)
            if node.text().strip() in ("¶", "#", "§", "🔗"):
                return replace(outer, kind="sign")
        return outer

    def _open_box(self, node: LexborNode) -> None:
        tag, outer = node.tag or "", self._boxes[-1]
        misplaced = tag in TABLE_PARTS and outer.tag not in ("table", "tr")
        if tag not in _STRUCTURAL or misplaced or (tag == "table" and lays_out(node)):
            tag = "div"
        if len(self._boxes) < (_MAX_PLAIN_DEPTH if tag == "div" else _MAX_DEPTH):
            given = {name: node.attrs.sget(name).strip()[:6] for name in _NUMBERS}
            numbers = {name: int(value) for name, value in given.items() if value.isdecimal()}
            self._boxes.append(
                Box(tag, _name_of(node), len(self._blocks), len(self._blocks), numbers)
            )
            outer.children.append(self._boxes[-1])

    def _end_block(self, sources_done: int) -> None:
        pieces, self._pieces = self._pieces, []
        sources = self._source.blocks[self._sources_done : sources_done]
        self._sources_done = sources_done
        has_text = any(piece.text.strip() for piece in pieces)
        if has_text or sources:
            in_cell = any(box.tag in TABLE_PARTS for box in self._boxes)
            self._boxes[-1].children.append(len(self._blocks))
            self._blocks.append(Block(pieces if has_text else [], sources, in_cell))
            for box in self._boxes:
                box.stop = len(self._blocks)
        if len(self._blocks) > MAX_BLOCKS:
            raise UnreadablePage(f"it has more than {MAX_BLOCKS:,} blocks")


def _is_preview(node: LexborNode) -> bool:
    """What MathJax shows until it has set the formula beside it."""
    return node.is_element_node and node.attrs.sget("class") == "MathJax_Preview"


def _name_of(node: LexborNode) -> str:
    """The element's tag with its id or first class, as in `div.story`."""
    names = [f"#{name}" for name in node.attrs.sget("id").split()[:1]]
    names += [f".{name}" for name in node.attrs.sget("class").split()[:1]]
    return "".join([node.tag or "", *names[:1]])[:_NAME_CHARACTERS]
