"""Write a tree as HTML and as text, as a browser's `innerHTML` and `textContent` do."""

from .tree import Element, Markup

_VOID_TAGS = frozenset({
    "area", "base", "basefont", "bgsound", "br", "col", "embed", "frame", "hr", "img", "input",
    "keygen", "link", "meta", "param", "source", "track", "wbr",
})  # fmt: skip
_RAW_TEXT_TAGS = frozenset({"xmp", "iframe", "noembed", "noframes", "plaintext"})


def html_and_text(root: Element) -> tuple[str, str]:
    parts, texts = [], []
    path = [(root, iter(root.children))]
    while path:
        parent, children = path[-1]
        for child in children:
            if type(child) is Element:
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
    return "".join(parts), "".join(texts)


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
