"""Lay out in one line a formula that the page gives only as MathML, so that ½ does not read 12."""

from typing import Final

from selectolax.lexbor import LexborNode

from .text import escape

_BELOW, _ABOVE = ("<sub>", "</sub>"), ("<sup>", "</sup>")
# What stands around each child of an element.
_SHAPES: Final = {
    **dict.fromkeys(("msup", "mover"), (("", ""), _ABOVE)),
    **dict.fromkeys(("msub", "munder"), (("", ""), _BELOW)),
    **dict.fromkeys(("msubsup", "munderover"), (("", ""), _BELOW, _ABOVE)),
    "mroot": (("√(", ")"), _ABOVE),
}
# What stands before, between and after any number of children.
_ROWS: Final = {
    "mfrac": ("", "/", ""),
    "msqrt": ("√(", "", ")"),
    "mtable": ("", "; ", ""),
    "mtr": ("", " ", ""),
    "mfenced": ("(", ",", ")"),
}
_SILENT_TAGS: Final = frozenset({"annotation", "annotation-xml", "mphantom"})


def mathml_line(math: LexborNode) -> str:
    """Markdown, with <sub> and <sup>."""
    written: list[str] = []
    pending: list[str | LexborNode] = [math]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            written.append(node)
        elif node.tag not in _SILENT_TAGS:
            pending += _parts(node)[::-1]
    return "".join(written)


def _parts(node: LexborNode) -> list[str | LexborNode]:
    tag, children = node.tag or "", [child for child in node.iter() if child.is_element_node]
    if not children:
        return [escape(" ".join(node.text().split()))]
    parts: list[str | LexborNode] = []
    if len(shape := _SHAPES.get(tag, ())) == len(children):
        for child, (before, after) in zip(children, shape, strict=True):
            parts += before, child, after
        return parts
    before, between, after = _ROWS.get(tag, ("", "", ""))
    for child in children:
        is_compound = tag == "mfrac" and child.css_first("mo, mfrac") is not None
        parts += (between, "(", child, ")") if is_compound else (between, child)
    return [before, *parts[1:], after]
