"""Write a tree as HTML and as text, as a browser's `innerHTML` and `textContent` do."""

from html import escape
from typing import Final

from .markup import Markup
from .tree import Element
from .walk import Walk

_VOID_TAGS: Final = frozenset({
    "area", "base", "basefont", "bgsound", "br", "col", "embed", "frame", "hr", "img", "input",
    "keygen", "link", "meta", "param", "source", "track", "wbr",
})  # fmt: skip
_RAW_TEXT_TAGS: Final = frozenset({"xmp", "iframe", "noembed", "noframes", "plaintext"})


def serialize(root: Element, keeps_classes: bool) -> tuple[str, str, str]:
    """The HTML, the text, and the HTML again, with the classes of <code> or of all elements."""
    parts: list[str] = []
    texts = []
    classed = []
    walk = Walk(root)
    while (node := walk.next()) is not None or walk.parents:
        if node is None:
            parts.append("</")
            parts.append(walk.leave().tag)
            parts.append(">")
        elif type(node) is Element:
            parts.append("<")
            parts.append(node.tag)
            if node.classes and (keeps_classes or node.tag == "code"):
                classed.append((len(parts) - 1, node))
            for name, value in node.attrs.items():
                quoted = _escape(value or "").replace('"', "&quot;")
                parts.append(f' {name}="{quoted}"')
            parts.append(">")
            if node.tag not in _VOID_TAGS or node.foreign:
                walk.enter(node)
        elif node:
            texts.append(node)
            is_raw = walk.parent.tag in _RAW_TEXT_TAGS and not walk.parent.foreign
            parts.append(node if is_raw else _escape(node))
        elif isinstance(node, Markup):
            parts.append(node.html)
    html = "".join(parts)
    if not classed:
        return html, "".join(texts), html
    for index, element in classed:
        # Of two attributes with one name, a parser takes the first.
        parts[index] = f'{element.tag} class="{escape(element.classes)}"'
    return html, "".join(texts), "".join(parts)


def _escape(text: str) -> str:
    if "&" in text or "<" in text or ">" in text or "\xa0" in text:
        text = text.replace("&", "&amp;").replace("\xa0", "&nbsp;")
        return text.replace("<", "&lt;").replace(">", "&gt;")
    return text
