"""An inline element that Readability does not know splits a line, and ruby readings run into it."""

import re
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.source import outer
from ..dom.tree import BREAKING_TAGS
from ..extract.attempt import Hooks

_BLOCK_TAGS: Final = BREAKING_TAGS - {"br"}
_INLINE_STYLE: Final = re.compile(r"display:\s*inline(?![-\w])")


def _remove_readings(document: Document) -> None:
    for ruby in outer(document.tags("ruby")):
        document.remove(ruby.css("rt, rp, rtc"))


def _is_inline(node: LexborNode) -> bool:
    """A browser shows inline every element that it has no other rule for."""
    if node.tag in BREAKING_TAGS and not _INLINE_STYLE.search(node.attrs.get("style") or ""):
        return False
    return node.tag == "svg" or not any(
        one.tag in _BLOCK_TAGS for child in node.iter() for one in child.traverse()
    )


HOOKS = Hooks(prepare=(_remove_readings,), inline=(_is_inline,))
