"""Reduce a tree to the HTML that Markdown can express.

turbohtml writes as raw HTML whatever Markdown cannot hold: a table with a span, a block in a cell,
a link in code. So only a few tags get through here, with attributes that are checked.
"""

from collections.abc import Callable, Iterator
from typing import Final, TypeAlias

from selectolax.lexbor import LexborNode

from ..dom.tree import BREAKING_TAGS, HEADING_TAGS
from .formulas import TEX_ATTRIBUTE
from .languages import language_of
from .mathml import mathml_line
from .tables import read_grid
from .text import prose, safe_tex, seal, target, verbatim

# turbohtml gives up on lists and quotations that nest deeper.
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
    **dict.fromkeys(("b", "strong"), ("b", _BOLD)),
    **dict.fromkeys(("i", "em"), ("i", _ITALIC)),
    **dict.fromkeys(("s", "del", "strike"), ("s", _STRUCK)),
}
_UNSEEN_TAGS: Final = (
    "script", "style", "template", "noscript", "svg", "rt", "rp", "rtc", "select", "textarea",
    "title", "noembed", "noframes", "object", "canvas", "-comment",
)  # fmt: skip
_BLOCKS_IN_LINK: Final = "h1, h2, h3, h4, h5, h6, p, ul, ol, table, pre, blockquote"

# Finished HTML, or a node and its place, whose children are still to be written.
Part: TypeAlias = str | tuple[LexborNode, int]
Parts: TypeAlias = tuple[Part, ...]


def outline(body: LexborNode) -> str:
    written: list[str] = []
    pending: list[Part] = [(body, 0)]
    while pending:
        part = pending.pop()
        if isinstance(part, str):
            written.append(part)
            continue
        child, place = part[0].last_child, part[1]
        while child is not None:
            if (text := child.text_content) is not None:
                pending.append(" " if text.isspace() else prose(text))
            else:
                pending.extend(_RULES.get(child.tag or "", _other)(child, place)[::-1])
            child = child.prev
    return "".join(written)


def _has_markup(node: LexborNode) -> bool:
    """Most links and code are bare text, which this tells sooner than a selector."""
    child = node.first_child
    return child is not None and not (child.is_text_node and child.next is None)


def _other(node: LexborNode, place: int) -> Parts:
    if (kind := node.attrs.get(TEX_ATTRIBUTE)) is not None:
        text = node.text()
        return _formula(text[2:-2] if kind == "display" else text[1:-1], kind == "display", place)
    return ((node, place),)


def _block(node: LexborNode, place: int) -> Parts:
    if place & _LINE:
        return " ", (node, place), " "
    return "<div>", (node, place), "</div>"


def _heading(node: LexborNode, place: int) -> Parts:
    if place & _LINE or not node.text().strip():
        return _block(node, place)
    return f"<{node.tag}>", (node, place | _LINE | _HEADING), f"</{node.tag}>"


def _container(node: LexborNode, place: int) -> Parts:
    """A list or a quotation."""
    if place & _LINE or place >= _MAX_NESTING * _LEVEL:
        return _block(node, place & ~_LIST)
    if node.tag == "blockquote":
        return "<blockquote>", (node, (place & ~_LIST) + _LEVEL), "</blockquote>"
    tag, start = "ol" if node.tag == "ol" else "ul", node.attrs.get("start") or ""
    opening = f'<{tag} start="{start}">' if start.isdecimal() else f"<{tag}>"
    return opening, (node, (place | _LIST) + _LEVEL), f"</{tag}>"


def _item(node: LexborNode, place: int) -> Parts:
    if place & _LINE or not place & _LIST:
        return _block(node, place)
    if not node.text().strip() and node.css_first("img") is None:
        return ()
    return "<li>", (node, place & ~_LIST), "</li>"


def _table(node: LexborNode, place: int) -> Parts:
    grid = None if place & _LINE else read_grid(node)
    if grid is None:
        return _block(node, place)

    def parts() -> Iterator[Part]:
        for caption in grid.captions:
            yield from _block(caption, place)
        yield "<table>"
        for row in grid.rows:
            yield "<tr>"
            for cell in row:
                yield "<td>"
                yield "" if cell is None else (cell, place | _CELL | _LINE)
        yield "</table>"

    return tuple(parts())


def _listing(node: LexborNode, place: int) -> Parts:
    if place & _LINE:
        return " ", *_code(node, place), " "
    if not (text := node.text().replace("\xa0", " ")).strip():
        return ()
    language = language_of(node.css_first("code") or node)
    opening = f'<code class="language-{language}">' if language else "<code>"
    return (f"<pre>{opening}{verbatim(text)}</code></pre>",)


def _code(node: LexborNode, place: int) -> Parts:
    has_markup = _has_markup(node)
    if has_markup and node.tag != "pre" and node.css_first("pre") is not None:
        return _block(node, place)
    text = node.text().replace("\xa0", " ")
    if not text.strip():
        return (text,)
    code = f"<code>{verbatim(text)}</code>"
    link = None if place & _LINK or not has_markup else node.css_first("a[href]")
    if link is not None and link.text() == text and (address := target(link.attrs["href"])):
        return (f'<a href="{address}">{code}</a>',)
    return (code,)


def _link(node: LexborNode, place: int) -> Parts:
    address = None if place & _LINK else target(node.attrs.get("href"))
    if address and address.startswith("#") and node.css_first("img") is None:
        # A heading's "¶" and a footnote's "↩" lead nowhere once the page is gone.
        if not any(map(str.isalnum, node.text())):
            return ()
        address = None if place & _HEADING else address
    if address is None or not (node.text().strip() or node.css_first("img")):
        return ((node, place),)
    if (
        _has_markup(node)
        and not place & _LINE
        and (block := node.css_first(_BLOCKS_IN_LINK)) is not None
    ):
        # A card: the link moves in, to its first heading or paragraph.
        if block.tag in HEADING_TAGS or block.tag == "p":
            _wrap_children(block, node.attrs["href"] or "")
        return ((node, place),)
    return f'<a href="{address}">', (node, place | _LINK | _LINE), "</a>"


def _wrap_children(block: LexborNode, address: str) -> None:
    link = block.parser.create_node("a")
    link.attrs["href"] = address
    while (child := block.first_child) is not None:
        link.insert_child(child, move=True)
    block.insert_child(link, move=True)


def _emphasis(node: LexborNode, place: int) -> Parts:
    tag, bit = _EMPHASIS[node.tag or ""]
    if place & bit or not any(map(str.isalnum, node.text())):
        return ((node, place),)
    return f"<{tag}>", (node, place | bit), f"</{tag}>"


def _script(node: LexborNode, place: int) -> Parts:
    """Markdown has no mark for an exponent, and without one "10<sup>6</sup>" would read 106."""
    text = node.text().strip()
    if place & (_SCRIPT | _LINK) or not text[:1].strip("[(®™©*†") or node.css_first("a[href]"):
        return ((node, place),)
    return seal(f"<{node.tag}>"), (node, place | _SCRIPT | _LINE), seal(f"</{node.tag}>")


def _image(node: LexborNode, place: int) -> Parts:
    attrs = node.attributes
    if (address := target(attrs.get("src"))) is None:
        return ()
    return (f'<img src="{address}" alt="{verbatim(" ".join((attrs.get("alt") or "").split()))}">',)


def _embed(node: LexborNode, place: int) -> Parts:
    """A player becomes a link to what it plays."""
    source = node.css_first("[src]")
    address = None if source is None or place & _LINK else target(source.attrs["src"])
    return () if address is None else (f' <a href="{address}">{node.tag}</a> ',)


def _math(node: LexborNode, place: int) -> Parts:
    is_block = node.attrs.get("display") == "block" and not place & _LINE
    return (f"<div>{mathml_line(node)}</div>" if is_block else mathml_line(node),)


def _formula(tex: str, is_display: bool, place: int) -> Parts:
    if not (tex := safe_tex(tex, in_cell=bool(place & _CELL))):
        return ()
    if is_display and not place & _LINE:
        return ("<div>", seal(f"$${tex}$$"), "</div>")
    return (seal(f"${tex}$"),)


def _checkbox(node: LexborNode, place: int) -> Parts:
    if node.attrs.get("type") != "checkbox":
        return ()
    return (
        "<input type=checkbox checked>" if "checked" in node.attrs else "<input type=checkbox>",
    )


_RULES: dict[str, Callable[[LexborNode, int], Parts]] = {
    **dict.fromkeys(BREAKING_TAGS, _block),
    **dict.fromkeys(HEADING_TAGS, _heading),
    **dict.fromkeys(("ul", "ol", "menu", "blockquote"), _container),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), _code),
    **dict.fromkeys(_EMPHASIS, _emphasis),
    **dict.fromkeys(("sub", "sup"), _script),
    **dict.fromkeys(("iframe", "video", "audio"), _embed),
    **dict.fromkeys(_UNSEEN_TAGS, lambda node, place: ()),
    "br": lambda node, place: (" " if place & _LINE else "<br>",),
    "hr": lambda node, place: (" " if place & _LINE else "<hr>",),
    "li": _item,
    "table": _table,
    "pre": _listing,
    "a": _link,
    "img": _image,
    "math": _math,
    "input": _checkbox,
}
