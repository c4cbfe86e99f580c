"""Keep emphasis from being written as raw HTML.

turbohtml does so where Markdown's marks would not be read as emphasis. Once any emphasis holds a
character beyond ASCII, it does so to be safe for much else in the document too.
"""

import re
from functools import partial
from typing import Final

_ADJACENT: Final = re.compile(r"</(b|i|s|code)><\1>")
# Markdown cannot open emphasis between a letter and punctuation, nor close it the other way round.
_UNWRITABLE: Final = re.compile(
    r"<([bis])>(?:(?<=\w...)([^\w\s<][^<]*)</\1>|([^<]*[^\w\s<>])</\1>(?=\w))"
)
# In a page's own text, such a tag is sealed.
_RAW: Final = [
    (re.compile(rf"<{tag}>([^<\s](?:[^<\n]|<(?!/?{tag}>))*+)</{tag}>"), mark)
    for tag, mark in (("em", "*"), ("s", "~~"), ("strong", "**"))
]


def simplify_emphasis(html: str) -> str:
    """Join what is adjacent, and drop what Markdown cannot express."""
    return _UNWRITABLE.sub(r"\2\3", _ADJACENT.sub("", html))


def mark_emphasis(markdown: str) -> str:
    """Put marks in place of the tags, wherever they will be read as such."""
    for pattern, mark in _RAW:
        markdown = pattern.sub(partial(_marked, mark=mark), markdown)
    return markdown


def _marked(match: re.Match[str], mark: str) -> str:
    text, whole = match[1], match.string
    before, after = whole[match.start() - 1 : match.start()], whole[match.end() : match.end() + 1]
    opens = text[0].isalnum() or not before.isalnum()
    closes = text[-1].isalnum() or not (after.isalnum() or text[-1].isspace())
    return f"{mark}{text}{mark}" if opens and closes and "*" not in (before, after) else match[0]
