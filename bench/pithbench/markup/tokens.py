"""A page's source as a flat stream of tokens."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

# Whatever is left unclosed runs to the end of the page, so the search never backs up.
_TOKEN = re.compile(
    r"""(?P<doctype><!doctype[^>]*>?)
    | (?P<comment><!--.*?(?:-->|\Z) | <[!?][^>]*>?)
    | <(?P<slash>/?)(?P<tag>[a-z][^\s/>]*)(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*+>?
    | .[^<]*""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


class Token(NamedTuple):
    """`kind` is start, end, text, comment, doctype, or raw for the content of a script."""

    kind: str
    name: str
    markup: str
    start: int


def tokenize(html: str, raw_tags: Collection[str]) -> Iterator[Token]:
    """The content of each of `raw_tags` is one token."""
    position = 0
    while match := _TOKEN.match(html, position):
        name, position = (match["tag"] or "").lower(), match.end()
        kind = ("end" if match["slash"] else "start") if name else match.lastgroup or "text"
        yield Token(kind, name, match[0], match.start())
        if kind == "start" and name in raw_tags and not match[0].endswith("/>"):
            end = re.compile(rf"</{name}|\Z", re.IGNORECASE).search(html, position)
            yield Token("raw", name, content := html[position : end and end.start()], position)
            position += len(content)
