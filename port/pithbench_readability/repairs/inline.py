"""An inline element that Readability does not know splits a line, and ruby readings run into it."""

import re
from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..dom.source import outer
from ..dom.tree import BREAKING_TAGS
from ..extract.attempt import Hooks

_BLOCK_TAGS: Final = BREAKING_TAGS - {"br"}
_INLINE_STYLE: Final = re.compile(r"display:\s*inline(?![-\w])")


def _remove_readings(document: LexborHTMLParser) -> None:
    for ruby in outer(document.tags("ruby")):
        for reading in ruby.css("rt, rp, rtc"):
            reading.decompose(recursive=False)


def _is_inline(node: LexborNode) -> bool:
    """A browser shows inline every element that it has no other rule for."""
    if node.tag in BREAKING_TAGS and not _INLINE_STYLE.search(node.attrs.get("style") or ""):
        return False
    return node.tag == "svg" or not any(
        one.tag in _BLOCK_TAGS for child in node.iter() for one in child.traverse()
    )


HOOKS = Hooks(prepare=(_remove_readings,), inline=(_is_inline,))
