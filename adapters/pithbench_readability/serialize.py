"""Write a tree as HTML, as a browser's `innerHTML` does."""

from .tree import Element, Markup

_VOID_TAGS = frozenset({
    "area", "base", "basefont", "bgsound", "br", "col", "embed", "frame", "hr", "img", "input",
    "keygen", "link", "meta", "param", "source", "track", "wbr",
})  # fmt: skip
_RAW_TEXT_TAGS = frozenset({"xmp", "iframe", "noembed", "noframes", "plaintext"})


def inner_html(root: Element) -> str:
    parts = []
    path = [(root, iter(root.children))]
    while path:
        parent, children = path[-1]
        for child in children:
            if not isinstance(child, str):
                parts.append(_start_tag(child))
                if child.tag not in _VOID_TAGS or child.foreign:
                    path.append((child, iter(child.children)))
                    break
            elif child:
                is_raw = parent.tag in _RAW_TEXT_TAGS and not parent.foreign
                parts.append(child if is_raw else _escape(child))
            elif isinstance(child, Markup):
                parts.append(child.html)
        else:
            path.pop()
            if path:
                parts.append(f"</{parent.tag}>")
    return "".join(parts)


def _start_tag(element: Element) -> str:
    parts = ["<", element.tag]
    for name, value in element.attrs.items():
        parts += " ", name, '="', _escape(value or "").replace('"', "&quot;"), '"'
    parts.append(">")
    return "".join(parts)


def _escape(text: str) -> str:
    text = text.replace("&", "&amp;").replace("\xa0", "&nbsp;")
    return text.replace("<", "&lt;").replace(">", "&gt;")
