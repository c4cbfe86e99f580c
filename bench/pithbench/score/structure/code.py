"""The lines of a code block, as a browser shows them and without line numbers."""

import re
from itertools import pairwise
from textwrap import dedent

from selectolax.lexbor import LexborNode

from pithbench.markup.document import BLOCK_TAGS
from pithbench.score.structure.units import Unit
from pithbench.score.structure.wording import readings

TAB_WIDTH = 4
GUTTER_DEPTH = 4

_BREAKING = BLOCK_TAGS - {"td"} | {"br"}
_NUMBER_NAME = re.compile(
    r"line[-_]?n[ou]|numbering|gutter|\bln[t-]?\b|user-select:\s*none|select-none", re.I
)
_LINE_NAME = re.compile(r"(?:^|[\s_-])line(?:\s|$)")
# Without any of these inside, the text of a block is what is shown.
_SHAPING = (
    "pre :is(br, div, p, li, tr, [class*=lin i], [class*=ln], [class*=gutter], "
    "[class*=numbering], [class*=select], [style*=select])"
)
_NUMBERS = re.compile(r"\s*+\d[\d\s.:|]*+")
_INVISIBLE = re.compile("[\u200b\ufeff]")


def code_unit(pre: LexborNode) -> Unit | None:
    """None for an empty block, and for the column of line numbers beside another."""
    texts = [*readings(_shown(pre))[:2]]
    # A caption, such as the name of the language, may stand in the `pre` beside the `code`.
    if len(inner := pre.css("code")) == 1 and inner[0].text() != pre.text():
        texts.append(readings(_shown(inner[0]))[1])
    keys = tuple(dict.fromkeys(filter(None, map(_lines, texts))))
    if not keys or is_gutter(pre):
        return None
    return Unit("code", _lines(texts[1]) or keys[0], keys)


def is_gutter(node: LexborNode) -> bool:
    """Whether a `pre` or a cell holds the line numbers of the code next to it, and no more."""
    numbers = re.findall(r"\d{1,9}", node.text()) if _is_numbers(node) else []
    if not numbers or any(int(b) != int(a) + 1 for a, b in pairwise(numbers)):
        return False
    # The numbers stand in the first of two cells, or in an element that is named for them.
    outer, named = node, False
    for _ in range(GUTTER_DEPTH):
        named = named or _has_number_name(outer)
        if (parent := outer.parent) is None or outer.tag == "body":
            break
        is_first_cell = outer.tag == "td" and next(parent.iter()).mem_id == outer.mem_id
        if (named or is_first_cell) and len(parent.css("pre")) > len(outer.css("pre")):
            return True
        outer = parent
    return False


def _lines(text: str) -> str:
    text = _INVISIBLE.sub("", text).replace("\xa0", " ").expandtabs(TAB_WIDTH)
    return dedent("\n".join(filter(None, map(str.rstrip, text.splitlines()))))


def _shown(root: LexborNode) -> str:
    """Blank lines do not count, so a line break too many does no harm."""
    if root.css_first(_SHAPING) is None:
        return root.text()
    pieces = []
    stack: list[LexborNode | str | None] = [root.first_child]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node is not None:
            stack.append(node.next)
            if node.is_text_node:
                pieces.append(node.text_content or "")
            elif node.is_element_node and not _is_line_number(node):
                if node.tag in _BREAKING:
                    pieces.append("\n")
                if node.tag in _BREAKING or _LINE_NAME.search(node.attrs.sget("class")):
                    stack.append("\n")
                stack.append(node.first_child)
    return "".join(pieces)


def _is_line_number(node: LexborNode) -> bool:
    return _has_number_name(node) and _is_numbers(node)


def _is_numbers(node: LexborNode) -> bool:
    return bool(_NUMBERS.fullmatch(readings(node.text())[0]))


def _has_number_name(node: LexborNode) -> bool:
    attributes = node.attrs
    return bool(_NUMBER_NAME.search(f"{attributes.sget('class')} {attributes.sget('style')}"))
