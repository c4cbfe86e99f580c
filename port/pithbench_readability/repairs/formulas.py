"""A formula comes two or three times, as MathML, TeX and glyphs, or not at all."""

import re
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.source import nearest
from ..extract.attempt import Hooks
from ..markdown.formulas import TEX_ATTRIBUTE, formula, tidy_formulas
from ._prose import NEAR

_SKIPPED_TAGS: Final = frozenset({"script", "style", "pre", "code", "textarea", "noscript", "math"})
# After a backslash, a delimiter opens nothing.
_DELIMITED: Final = (
    r"\\(?<!\\\\)\[(?P<display>(?:[^\\]|\\[^][])++)\\\]|\$\$(?P<double>[^$]++)\$\$"
    r"|\\(?<!\\\\)\((?P<inline>(?:[^\\]|\\[^()])++)\\\)"
)
_USUAL: Final = re.compile(_DELIMITED)
# Pandoc's rule keeps "$5 or $6" from being a formula.
_WITH_DOLLARS: Final = re.compile(rf"{_DELIMITED}|(?<!\\)\$(?P<single>[^\s$][^$]*+)(?<!\s)\$(?!\d)")
_DOLLAR_SETTING: Final = re.compile(r"""(?:\[|left["']?:)\s*["']\$["']""")


def _prepare(document: Document) -> None:
    tidy_formulas(document)
    _mark_untypeset(document)


def _mark_untypeset(document: Document) -> None:
    """A crawler gets the TeX that a script would have drawn, as text between delimiters."""
    if not any(map(_is_typesetter, document.tags("script"))):
        return
    markup = (script.html or "" for script in document.tags("script"))
    has_dollars = any(map(_DOLLAR_SETTING.search, markup))
    pattern = _WITH_DOLLARS if has_dollars else _USUAL
    for node in list(document.body.traverse(include_text=True)):
        text = node.text_content
        if (
            text
            and ("$" in text or "\\" in text)
            and not any(map(_is_skipped, nearest(node, NEAR)))
        ):
            _split(node, text, pattern)
    document.edited("span")


def _is_typesetter(script: LexborNode) -> bool:
    attrs = script.attributes
    source, kind = attrs.get("src") or "", attrs.get("type") or ""
    return "mathjax" in f"{source} {kind} {attrs.get('id')}".lower() or "auto-render" in source


def _is_skipped(node: LexborNode) -> bool:
    return node.tag in _SKIPPED_TAGS or TEX_ATTRIBUTE in node.attrs


def _split(node: LexborNode, text: str, pattern: re.Pattern[str]) -> None:
    end = 0
    for match in pattern.finditer(text):
        kind = match.lastgroup or ""
        is_display = kind in ("display", "double")
        node.insert_before(text[end : match.start()])
        node.insert_before(formula(node.parser, match[kind], is_display=is_display), move=True)
        end = match.end()
    if end:
        node.replace_with(text[end:])


HOOKS = Hooks(prepare=(_prepare,))
