"""Spell as TeX a formula that the page gives only as MathML, so that x² does not become x2."""

import re

from selectolax.lexbor import LexborNode

# What stands before, between and after an element's children.
_SHAPES = {
    "msup": ("", "^{", "}"),
    "msub": ("", "_{", "}"),
    "msubsup": ("", "_{", "}^{", "}"),
    "munder": ("", "_{", "}"),
    "mover": ("", "^{", "}"),
    "munderover": ("", "_{", "}^{", "}"),
    "mfrac": (r"\frac{", "}{", "}"),
    "mroot": ("{", "}^{1/", "}"),
}
# The same for any number of children.
_ROWS = {
    "msqrt": (r"\sqrt{", "", "}"),
    "mtable": (r"\begin{matrix}", r" \\ ", r"\end{matrix}"),
    "mtr": ("", " & ", ""),
    "mfenced": ("(", ",", ")"),
}
_SILENT_TAGS = frozenset({"annotation", "annotation-xml", "mphantom"})
_RESERVED = re.compile(r"[{}%#&$_]")
_SYMBOLS = str.maketrans(
    {"\\": r"\backslash ", "−": "-", **dict.fromkeys("\u2061\u2062\u2063\u2064\u200b", "")}
)


def mathml_to_tex(math: LexborNode) -> str:
    """Letters and signs stay in Unicode, which KaTeX and MathJax both read."""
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
        text = _RESERVED.sub(r"\\\g<0>", node.text().strip().translate(_SYMBOLS))
        if tag == "mtext" and text:
            return [rf"\text{{{text}}}"]
        return [rf"\mathrm{{{text}}}" if tag == "mi" and len(text) > 1 and text.isalpha() else text]
    marks = _SHAPES.get(tag, ())
    if len(marks) != len(children) + 1:
        before, between, after = _ROWS.get(tag, ("", "", ""))
        marks = (before, *[between] * (len(children) - 1), after)
    parts: list[str | LexborNode] = [marks[0]]
    for child, mark in zip(children, marks[1:], strict=True):
        parts += child, mark
    return parts
