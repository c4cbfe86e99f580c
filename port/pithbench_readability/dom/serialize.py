"""Write a tree as HTML and as text, as a browser's `innerHTML` and `textContent` do."""

from html import escape
from typing import Final

from .markup import Markup
from .tree import Element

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
    path = [(root, iter(root.children))]
    while path:
        parent, children = path[-1]
        for child in children:
            if type(child) is Element:
                if child.classes and (keeps_classes or child.tag == "code"):
                    classed.append((len(parts), child))
                parts.append(_start_tag(child) if child.attrs else f"<{child.tag}>")
                if child.tag not in _VOID_TAGS or child.foreign:
                    path.append((child, iter(child.children)))
                    break
            elif child:
                texts.append(child)
                is_raw = parent.tag in _RAW_TEXT_TAGS and not parent.foreign
                parts.append(child if is_raw else _escape(child))
            elif isinstance(child, Markup):
                parts.append(child.html)
        else:
            path.pop()
            if path:
                parts.append(f"</{parent.tag}>")
    html = "".join(parts)
    if not classed:
        return html, "".join(texts), html
    for index, element in classed:
        # Of two attributes with one name, a parser takes the first.
        rest = parts[index][len(element.tag) + 1 :]
        parts[index] = f'<{element.tag} class="{escape(element.classes)}"{rest}'
    return html, "".join(texts), "".join(parts)


def _start_tag(element: Element) -> str:
    parts = ["<", element.tag]
    for name, value in element.attrs.items():
        parts += " ", name, '="', _escape(value or "").replace('"', "&quot;"), '"'
    parts.append(">")
    return "".join(parts)


def _escape(text: str) -> str:
    if "&" in text or "<" in text or ">" in text or "\xa0" in text:
        text = text.replace("&", "&amp;").replace("\xa0", "&nbsp;")
        return text.replace("<", "&lt;").replace(">", "&gt;")
    return text
