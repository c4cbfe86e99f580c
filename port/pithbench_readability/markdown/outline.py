"""Reduce a tree to the text and tokens that Markdown can express."""

import re
from collections.abc import Callable
from typing import Final, TypeAlias

from selectolax.lexbor import LexborNode

from ..dom.source import move_children
from ..dom.tree import BREAKING_TAGS, HEADING_TAGS
from . import tokens
from .formulas import TEX_ATTRIBUTE
from .languages import language_of
from .mathml import mathml_line
from .tables import read_grid
from .text import destination, escape, fenced, safe_tex, target
from .tokens import Token

# Each level indents every line in it, and readers give up on deep nesting.
_MAX_NESTING: Final = 8

# Where a node stands, as bits. Above them is the number of lists and quotations around it.
_CELL: Final = 1
_LINE: Final = 2
_LINK: Final = 4
_BOLD: Final = 8
_ITALIC: Final = 16
_STRUCK: Final = 32
_SCRIPT: Final = 64
_LIST: Final = 128
_HEADING: Final = 256
_LEVEL: Final = 512
_EMPHASIS: Final = {
    **dict.fromkeys(("b", "strong"), (Token(tokens.EMPHASIS, "**"), _BOLD)),
    **dict.fromkeys(("i", "em"), (Token(tokens.EMPHASIS, "*"), _ITALIC)),
    **dict.fromkeys(("s", "del", "strike"), (Token(tokens.EMPHASIS, "~~"), _STRUCK)),
}
_UNSEEN_TAGS: Final = (
    "script", "style", "template", "noscript", "svg", "rt", "rp", "rtc", "select", "textarea",
    "title", "noembed", "noframes", "object", "canvas", "-comment",
)  # fmt: skip
_BLOCKS_IN_LINK: Final = HEADING_TAGS | {"p", "ul", "ol", "table", "pre", "blockquote"}
_IMAGE: Final = frozenset({"img"})

_NUMBER: Final = re.compile(r"\s*+([+-]?[0-9]{1,30})(?![0-9])")
_EDGE: Final = Token(tokens.END_PARAGRAPH)
_END_SPAN: Final = Token(tokens.END_SPAN)
_END_CELL: Final = Token(tokens.END_CELL)
_END_CONTAINER: Final = Token(tokens.END_CONTAINER)

# Text, a token, or a node and its place, whose children are still to be read.
Part: TypeAlias = str | Token | tuple[LexborNode, int]
Parts: TypeAlias = tuple[Part, ...]


def outline(body: LexborNode) -> list[Token | str]:
    written: list[Token | str] = []
    pending: list[Part] = [_EDGE, (body, 0)]
    while pending:
        part = pending.pop()
        if isinstance(part, (str, Token)):
            written.append(part)
            continue
        child, place = part[0].last_child, part[1]
        while child is not None:
            if (text := child.text_content) is not None:
                pending.append(" " if text.isspace() else text)
            else:
                pending.extend(_RULES.get(child.tag or "", _other)(child, place)[::-1])
            child = child.prev
    return written


def _has_markup(node: LexborNode) -> bool:
    """Most links and code are bare text, which this tells sooner than a selector."""
    child = node.first_child
    return child is not None and not (child.is_text_node and child.next is None)


def _first(node: LexborNode, tags: frozenset[str]) -> LexborNode | None:
    """In a small element, a walk takes less time than lexbor needs to read a selector."""
    if _has_markup(node):
        for one in node.traverse():
            if one.tag in tags:
                return one
    return None


def _other(node: LexborNode, place: int) -> Parts:
    if (kind := node.attributes.get(TEX_ATTRIBUTE)) is not None:
        text = node.text()
        return _formula(text[2:-2] if kind == "display" else text[1:-1], kind == "display", place)
    return ((node, place),)


def _block(node: LexborNode, place: int) -> Parts:
    if place & _LINE:
        return " ", (node, place), " "
    return _EDGE, (node, place), _EDGE


def _heading(node: LexborNode, place: int) -> Parts:
    if place & _LINE or not node.text().strip():
        return _block(node, place)
    end = Token(tokens.END_HEADING, "#" * int((node.tag or "")[1]))
    return _EDGE, (node, place | _LINE | _HEADING), end


def _container(node: LexborNode, place: int) -> Parts:
    """A list or a quotation."""
    if place & _LINE or place >= _MAX_NESTING * _LEVEL:
        return _block(node, place & ~_LIST)
    if node.tag == "blockquote":
        return Token(tokens.QUOTE), (node, (place & ~_LIST) + _LEVEL), _END_CONTAINER
    counting = tokens.COUNT_DOWN if "reversed" in node.attrs else tokens.COUNT_UP
    opening = Token(counting if node.tag == "ol" else tokens.BULLETS, _number(node, "start"))
    return opening, (node, (place | _LIST) + _LEVEL), _END_CONTAINER


def _number(node: LexborNode, attribute: str) -> str:
    value = node.attributes.get(attribute)
    match = _NUMBER.match(value) if value else None
    return match[1] if match else ""


def _item(node: LexborNode, place: int) -> Parts:
    if place & _LINE or not place & _LIST:
        return _block(node, place)
    if not node.text().strip() and node.css_first("img") is None:
        return ()
    return Token(tokens.ITEM, _number(node, "value")), (node, place & ~_LIST), _END_CONTAINER


def _table(node: LexborNode, place: int) -> Parts:
    grid = None if place & _LINE else read_grid(node)
    if grid is None:
        return _block(node, place)
    parts: list[Part] = [_EDGE]
    for caption in grid.captions:
        parts += _block(caption, place)
    for row in grid.rows:
        for cell in row:
            parts += "" if cell is None else (cell, place | _CELL | _LINE), _END_CELL
        parts.append(Token(tokens.END_ROW))
    return *parts, Token(tokens.END_TABLE)


def _listing(node: LexborNode, place: int) -> Parts:
    if place & _LINE:
        return " ", *_code(node, place), " "
    if not (text := node.text().replace("\xa0", " ")).strip():
        return ()
    language = language_of(node.css_first("code") or node)
    return (Token(tokens.BLOCK, fenced(text, language or "")),)


def _code(node: LexborNode, place: int) -> Parts:
    has_markup = _has_markup(node)
    if has_markup and node.tag != "pre" and node.css_first("pre") is not None:
        return _block(node, place)
    text = node.text().replace("\xa0", " ")
    if not text.strip():
        return (text,)
    code = Token(tokens.CODE, text.replace("|", r"\|") if place & _CELL else text)
    link = None if place & _LINK or not has_markup else node.css_first("a[href]")
    if link is not None and link.text() == text and (address := _address(link, "href", place)):
        return Token(tokens.LINK, address), code, _END_SPAN
    return (code,)


def _address(node: LexborNode, attribute: str, place: int) -> str | None:
    address = target(node.attrs.get(attribute))
    return address.replace("|", "%7C") if address and place & _CELL else address


def _link(node: LexborNode, place: int) -> Parts:
    address = None if place & _LINK else _address(node, "href", place)
    if address and address.startswith("#") and _first(node, _IMAGE) is None:
        # A heading's "¶" and a footnote's "↩" lead nowhere once the page is gone.
        if not any(map(str.isalnum, node.text())):
            return ()
        address = None if place & _HEADING else address
    if address is None or not (node.text().strip() or _first(node, _IMAGE)):
        return ((node, place),)
    if not place & _LINE and (block := _first(node, _BLOCKS_IN_LINK)) is not None:
        # A card: the link moves in, to its first heading or paragraph.
        if block.tag in HEADING_TAGS or block.tag == "p":
            _wrap_children(block, node.attrs["href"] or "")
        return ((node, place),)
    return Token(tokens.LINK, address), (node, place | _LINK | _LINE), _END_SPAN


def _wrap_children(block: LexborNode, address: str) -> None:
    link = block.parser.create_node("a")
    link.attrs["href"] = address
    move_children(block, link)
    block.insert_child(link, move=True)


def _emphasis(node: LexborNode, place: int) -> Parts:
    token, bit = _EMPHASIS[node.tag or ""]
    if place & bit or not any(map(str.isalnum, node.text())):
        return ((node, place),)
    return token, (node, place | bit), _END_SPAN


def _script(node: LexborNode, place: int) -> Parts:
    """Markdown has no mark for an exponent, and without one "10<sup>6</sup>" would read 106."""
    if place & (_SCRIPT | _LINK):
        return ((node, place),)
    if not node.text().strip()[:1].strip("[(®™©*†") or node.css_first("a[href]"):
        return ((node, place),)
    return _markup(f"<{node.tag}>"), (node, place | _SCRIPT | _LINE), _markup(f"</{node.tag}>")


def _image(node: LexborNode, place: int) -> Parts:
    if (address := _address(node, "src", place)) is None:
        return ()
    label = escape(" ".join((node.attrs.get("alt") or "").split()))
    return (_markup(f"![{label}]({destination(address)})"),)


def _embed(node: LexborNode, place: int) -> Parts:
    """A player becomes a link to what it plays."""
    source = node.css_first("[src]")
    address = None if source is None or place & _LINK else _address(source, "src", place)
    if address is None:
        return ()
    return " ", Token(tokens.LINK, address), node.tag or "", _END_SPAN, " "


def _math(node: LexborNode, place: int) -> Parts:
    is_block = node.attrs.get("display") == "block" and not place & _LINE
    if not (line := mathml_line(node)):
        return ()
    return (_EDGE, _markup(line), _EDGE) if is_block else (_markup(line),)


def _formula(tex: str, is_display: bool, place: int) -> Parts:
    if not (tex := safe_tex(tex, in_cell=bool(place & _CELL))):
        return ()
    if is_display and not place & _LINE:
        return _EDGE, _markup(f"$${tex}$$"), _EDGE
    return (_markup(f"${tex}$"),)


def _checkbox(node: LexborNode, place: int) -> Parts:
    if node.attrs.get("type") != "checkbox" or place & _LINE:
        return ()
    return (Token(tokens.TASK, "[x] " if "checked" in node.attrs else "[ ] "),)


def _markup(markdown: str) -> Token:
    return Token(tokens.MARKUP, markdown)


_RULES: Final[dict[str, Callable[[LexborNode, int], Parts]]] = {
    **dict.fromkeys(BREAKING_TAGS, _block),
    **dict.fromkeys(HEADING_TAGS, _heading),
    **dict.fromkeys(("ul", "ol", "menu", "blockquote"), _container),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), _code),
    **dict.fromkeys(_EMPHASIS, _emphasis),
    **dict.fromkeys(("sub", "sup"), _script),
    **dict.fromkeys(("iframe", "video", "audio"), _embed),
    **dict.fromkeys(_UNSEEN_TAGS, lambda node, place: ()),
    "br": lambda node, place: (" " if place & _LINE else Token(tokens.BREAK),),
    "hr": lambda node, place: (" " if place & _LINE else Token(tokens.BLOCK, "---"),),
    "li": _item,
    "table": _table,
    "pre": _listing,
    "a": _link,
    "img": _image,
    "math": _math,
    "input": _checkbox,
}
