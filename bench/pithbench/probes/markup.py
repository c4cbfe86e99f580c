"""A page as a flat list of tokens, for rewrites that work tag by tag."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

# This reads only what the serialiser writes: lower-case names, double quotes, every end tag.
_TOKEN = re.compile(
    r"""(?P<comment><!--.*?-->)
    |(?P<raw><(?P<raw_name>script|style|textarea|xmp|iframe|noembed|noframes)(?=[\s>])
        .*?</(?P=raw_name)>)
    |</(?P<end>[^\s>]+)>
    |<(?P<start>[^\s>]+)(?:[^>"]|"[^"]*")*+>
    |(?P<text>.[^<]*)""",
    re.DOTALL | re.VERBOSE,
)


class Token(NamedTuple):
    """`kind` is start, end, text, comment, or raw for a whole element such as a script."""

    kind: str
    name: str
    markup: str

    @property
    def is_space(self) -> bool:
        return self.kind == "text" and not self.markup.strip(" \t\n\r\f")


def reparsed(html: str) -> str:
    """The page as a browser would save it, with its errors mended."""
    return LexborHTMLParser(html).html or ""


def tokenize(html: str) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(reparsed(html)):
        name = match["start"] or match["end"] or match["raw_name"] or ""
        tokens.append(Token(match.lastgroup or "", name, match[0]))
    return tokens
