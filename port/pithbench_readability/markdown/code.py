"""Make each code listing a plain <pre>: its lines and its language, without gutter or buttons."""

import re
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.source import is_attached, is_inside, nearest, outer
from .languages import KNOWN_LANGUAGES, labelled_language, language_of
from .lines import is_control, is_numbering, read_lines

_WRAPPER_LEVELS: Final = 6
# A wrapper with more than this beside the code is part of the text, not of the listing.
_MAX_TRIMMINGS: Final = 4
_MAX_LABEL_LENGTH: Final = 60

# Highlighters and editors that use no <pre>, or one for each line: the class of the whole widget,
# and the element in it that holds the lines.
_WIDGETS: Final = {
    "syntaxhighlighter": "td.code",
    "crayon-syntax": ".crayon-pre",
    "urvanov-syntax-highlighter-syntax": ".urvanov-syntax-highlighter-pre",
    "enlighter-default": ".enlighter",
    "gist-file": "table:has(td.blob-code)",
    "js-file-line-container": "tbody",
    "CodeMirror": ".CodeMirror-code",
    "cm-editor": ".cm-content",
    "ace_editor": ".ace_text-layer",
    "monaco-editor": ".view-lines",
    "codecolorer-container": "div.codecolorer",
    "w3-code": ".w3-code",
}
_ANY_WIDGET: Final = tuple(f".{name}:is(div, table)" for name in _WIDGETS)
_KEEPS_SPACES: Final = re.compile(
    r"white-space:\s*pre(?:-wrap)?\s*(?:;|!|\Z)|whitespace-pre(?!-line)"
)


def tidy_code(document: Document) -> None:
    for widget in outer(document.css(*_ANY_WIDGET)):
        classes = (widget.attrs["class"] or "").split()
        found = (widget.css_first(_WIDGETS[name]) for name in classes if name in _WIDGETS)
        if (lines := next(filter(None, found), None)) is not None and is_attached(widget):
            _replace_by_listing(widget, lines)
            document.edited()
    for node in outer(document.css("pre", "code:is(:not(pre, p, li) > *, p > :only-child)")):
        if node.tag == "code":
            if _is_bare_listing(node) and is_attached(node):
                _replace_by_listing(node, node)
                document.edited()
        elif is_attached(node) and not is_inside(node, "pre"):
            _tidy_listing(node)
            document.edited()


def _is_bare_listing(code: LexborNode) -> bool:
    """Whether a <code> outside any <pre> is shown as a block of lines."""
    parent = code.parent
    if parent is None or (not (has_lines := "\n" in code.text().strip()) and not code.child):
        return False
    if parent.text(deep=False).strip() or any(one.tag == "pre" for one in nearest(code, 3)):
        return False
    if code.css_first("pre") is not None or is_inside(code, "pre"):
        return False
    if code.css_first("br, div, .line") is not None:
        return True
    styles = (one.attrs.get(name) or "" for one in (code, parent) for name in ("style", "class"))
    return has_lines and (parent.tag != "p" or any(map(_KEEPS_SPACES.search, styles)))


def _replace_by_listing(widget: LexborNode, lines: LexborNode) -> None:
    sources = [lines, *nearest(lines, _WRAPPER_LEVELS), widget]
    listing = widget.parser.create_node("pre")
    _fill(listing, read_lines(lines), next(filter(None, map(language_of, sources)), None))
    widget.replace_with(listing, move=True)


def _tidy_listing(listing: LexborNode) -> None:
    lines = _below_toolbar(listing)
    text = read_lines(lines)
    if is_numbering(text) and _has_code_beside(listing):
        return
    sources = [*listing.css("code")[:1], listing]
    inner, labelled = listing, labelled_language(lines)
    for wrapper in nearest(listing, _WRAPPER_LEVELS):
        if wrapper.tag in ("body", "li", "article", "main") or not _strip_trimmings(inner, wrapper):
            break
        sources.append(inner := wrapper)
    # The outermost wrapper may hold a caption, and still name the language.
    if inner.parent is not None and inner.parent.tag in ("div", "figure"):
        sources.append(inner.parent)
    _fill(listing, text, next(filter(None, map(language_of, sources)), labelled))
    # A table that held only a gutter and the code has no more use.
    if tables := [one for one in sources if one.tag == "table"]:
        tables[-1].replace_with(listing, move=True)


def _below_toolbar(listing: LexborNode) -> LexborNode:
    """Where the lines are. Some pages put a bar with the language's name inside the <pre>."""
    first = listing.first_child
    if first is None or first.tag != "div" or len(codes := listing.css("code")) != 1:
        return listing
    code = codes[0]
    beside = len(listing.text()) - len(code.text())
    return code if beside <= _MAX_LABEL_LENGTH and labelled_language(code) else listing


def _has_code_beside(numbers: LexborNode) -> bool:
    """Whether a <pre> of numbers is in the cell or box just before a listing."""
    for node in (numbers, *nearest(numbers, 2)):
        following = node.next
        while following is not None and following.is_empty_text_node:
            following = following.next
        if following is not None:
            return following.is_element_node and following.css_first("pre") is not None
    return False


def _strip_trimmings(inner: LexborNode, wrapper: LexborNode) -> bool:
    """Remove gutters and buttons from beside the code. Return whether nothing else is there."""
    others = []
    for child in wrapper.iter(include_text=True):
        if child.mem_id != inner.mem_id and not child.is_empty_text_node:
            if child.is_text_node or child.tag in ("p", "h1", "h2", "h3", "h4", "th"):
                return False
            others.append(child)
        if len(others) > _MAX_TRIMMINGS:
            return False
    is_alone = True
    for other in (one for one in others if one.is_element_node):
        text = other.text(separator=" ").strip()
        is_gutter = is_numbering(text) and _is_gutter(other, text, inner)
        if is_gutter or (len(text) <= _MAX_LABEL_LENGTH and _is_toolbar(other, text)):
            other.decompose(recursive=False)
        elif text or other.css_first("img") is not None:
            is_alone = False
    return is_alone


def _is_gutter(numbers: LexborNode, text: str, code: LexborNode) -> bool:
    """One number alone may be a listing's output, or a row's key."""
    if numbers.css_first("[class*=line], [class*=gutter], [class*=ln], [style*=user-select]"):
        return True
    return " " in " ".join(text.split()) and (code.tag == "td" or numbers.css_first("pre") is None)


def _is_toolbar(node: LexborNode, text: str) -> bool:
    """Whether it holds buttons, the name of the language, and nothing else."""
    if node.css_first("pre, img") is not None:
        return False
    for control in node.css("*"):
        if is_control(control):
            text = text.replace(control.text(separator=" ").strip(), "", 1)
    rest = text.strip().lower()
    return not rest or rest in KNOWN_LANGUAGES or "lang" in (node.attrs.get("class") or "").split()


def _fill(listing: LexborNode, text: str, language: str | None) -> None:
    while (child := listing.first_child) is not None:
        child.decompose(recursive=False)
    code = listing.parser.create_node("code")
    if language:
        code.attrs["class"] = f"language-{language}"
    code.insert_child(text)
    listing.insert_child(code, move=True)
