"""Leave one copy of each formula: its TeX between dollars, or else its MathML."""

import re
from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..dom.document import Document
from ..dom.source import is_attached, nearest, outer

# On a <span> whose text is TeX between dollars. Its value is "inline" or "display".
TEX_ATTRIBUTE: Final = "data-pithbench-tex"

# What KaTeX, MathJax and MediaWiki put around all the copies of one formula.
_FRAME_CLASSES: Final = frozenset({
    "katex", "katex-display", "mwe-math-element", "MathJax", "MathJax_Display", "MathJax_SVG",
    "MathJax_SVG_Display", "MathJax_CHTML", "MathJax_MathML", "mjx-chtml", "MathJax_Preview",
})  # fmt: skip
_FRAME_LEVELS: Final = 5
_DISPLAY_CLASS: Final = re.compile(r"(?<![a-z])(?:display|block|equation)", re.IGNORECASE)
_TEX_ANNOTATION: Final = "annotation[encoding*=tex i]"
_TEX_ATTRIBUTES: Final = ("data-latex", "data-tex", "data-math", "data-formula", "alttext")
_MARKED: Final = (
    ".math", ".arithmatex", ".math-container", ".math-tex", ".katex-eq", ".wp-katex-eq", ".katex",
    "img.latex", "img.tex", "img[class*=ql-img]", "img[class*=mwe-math]", "img[src*='/latex.']",
    "math-renderer", "mjx-container",
)  # fmt: skip
_DELIMITED: Final = re.compile(
    r"\\\((?P<inline>.+)\\\)|\\\[(?P<display>.+)\\\]|\$\$(?P<double>.+)\$\$|\$(?P<single>.+)\$"
    r"|(?P<environment>\\begin\{.+\})",
    re.DOTALL,
)
_CDATA: Final = re.compile(r"%\s?<!\[CDATA\[|%\s?\]\]>")


def tidy_formulas(document: Document) -> None:
    for script in document.tags("script"):
        if (kind := script.attrs.get("type") or "").startswith("math/tex"):
            _replace_typeset_script(script, kind)
            document.edited()
    for math in outer(document.tags("math")):
        if is_attached(math):
            _replace_mathml(math)
            document.edited()
    for node in outer(document.css(*_MARKED)):
        if is_attached(node) and node.css_first(f"math, [{TEX_ATTRIBUTE}]") is None:
            _replace_marked(node)
            document.edited()


def formula(tree: LexborHTMLParser, tex: str, *, is_display: bool) -> LexborNode:
    span = tree.create_node("span")
    span.attrs[TEX_ATTRIBUTE] = "display" if is_display else "inline"
    dollars = "$$" if is_display else "$"
    span.insert_child(f"{dollars}{tex.strip()}{dollars}")
    return span


def _replace(node: LexborNode, tex: str, is_display: bool) -> None:
    if tex.strip():
        node.replace_with(formula(node.parser, tex, is_display=is_display), move=True)


def _is_frame(node: LexborNode) -> bool:
    classes = (node.attrs.get("class") or "").split()
    return node.tag == "mjx-container" or not _FRAME_CLASSES.isdisjoint(classes)


def _frame_of(node: LexborNode) -> LexborNode:
    return next(filter(_is_frame, reversed(nearest(node, _FRAME_LEVELS))), node)


def _is_display(node: LexborNode) -> bool:
    attrs = node.attributes
    return (
        attrs.get("display") in ("block", "true")
        or attrs.get("data-display") == "true"
        or _DISPLAY_CLASS.search(attrs.get("class") or "") is not None
    )


def _replace_typeset_script(script: LexborNode, kind: str) -> None:
    """MathJax 2 keeps the source in a script, and draws before it."""
    node = script.prev
    while node is not None and (node.is_empty_text_node or _is_drawing(node)):
        earlier = node.prev
        if node.is_element_node:
            node.decompose(recursive=False)
        node = earlier
    _replace(script, _CDATA.sub("", script.text()), "display" in kind)


def _is_drawing(node: LexborNode) -> bool:
    return node.is_element_node and _is_frame(node)


def _replace_mathml(math: LexborNode) -> None:
    frame = _frame_of(math)
    is_display = _is_display(math) or _is_display(frame)
    annotation = math.css_first(_TEX_ANNOTATION)
    if tex := (annotation.text().strip() if annotation else "") or _stated_tex(math, frame):
        _replace(frame, tex, is_display)
        return
    for annotation in math.css("annotation, annotation-xml"):
        annotation.decompose(recursive=False)
    if is_display:
        math.attrs["display"] = "block"
    if frame is not math:
        frame.replace_with(math, move=True)


def _stated_tex(node: LexborNode, frame: LexborNode) -> str:
    """TeX in an attribute of the formula, of its drawing, or of a wrapper with nothing else."""
    holders = [node, frame, frame.css_first("mjx-math, [data-mml-node=math]")]
    if frame.prev is None and frame.next is None:
        holders.append(frame.parent)
    values = (one.attrs.get(name) for one in holders if one for name in _TEX_ATTRIBUTES)
    return next(filter(None, values), "")


def _replace_marked(node: LexborNode) -> None:
    """An element that holds a formula's source for a script to draw, or only its drawing."""
    frame = _frame_of(node)
    is_display = _is_display(frame) or node.tag == "div"
    # Sphinx puts the number of an equation before its source.
    own_text = node.text(deep=False).strip()
    has_markup = any(child.is_element_node for child in node.iter())
    picture = None if node.text().strip(" \n()0123456789.¶#") else node.css_first("img[alt]")
    if picture is not None:
        alt = (picture.attrs["alt"] or "").strip()
        match = _DELIMITED.fullmatch(alt)
        _replace(picture, match[match.lastgroup or 0] if match else alt, is_display)
    elif tex := _stated_tex(node, frame):
        _replace(frame, tex, is_display)
    elif _is_frame(node):
        for drawing in node.css("[aria-hidden]"):
            del drawing.attrs["aria-hidden"]
    elif match := _DELIMITED.fullmatch(own_text or node.text().strip()):
        kind = match.lastgroup or ""
        _fill(node, match[kind], kind not in ("inline", "single"))
    elif not has_markup and _is_bare_source(node):
        _fill(node, own_text, is_display)


def _is_bare_source(node: LexborNode) -> bool:
    """Whether its classes say how to typeset it. "math" alone may be a subject."""
    classes = node.attrs.get("class") or ""
    return any(word in classes for word in ("inline", "display", "katex"))


def _fill(node: LexborNode, tex: str, is_display: bool) -> None:
    if node.tag in ("span", "div", "code", "math-renderer"):
        _replace(node, tex, is_display)
    else:
        node.inner_html = ""
        node.insert_child(formula(node.parser, tex, is_display=is_display), move=True)
