"""Write HTML as Markdown."""

import re
from functools import cache
from typing import TYPE_CHECKING

from ..dom.limits import parse_trusted
from ..dom.source import body_of
from .code import tidy_code
from .formulas import tidy_formulas
from .outline import VERBATIM_TAG, outline
from .text import escape_marked

if TYPE_CHECKING:
    from turbohtml import Markdown

_BLANK_LINE = re.compile(r"<br>(?:\s*<br>)+")
_ADJACENT = re.compile(r"</(b|i|s|code)><\1>")
# Markdown cannot open emphasis between a letter and punctuation, nor close it the other way round.
_UNWRITABLE = re.compile(r"<([bis])>(?:(?<=\w...)([^\w\s<][^<]*)</\1>|([^<]*[^\w\s<>])</\1>(?=\w))")


def to_markdown(html: str, *, is_tidy: bool = False) -> str:
    """`html` is a serialised tree. It `is_tidy` if its code and formulas were already prepared."""
    # Slow to import, and not needed by those who want only text.
    import turbohtml

    document = parse_trusted(f"<!doctype html><body>{html}")
    if not is_tidy:
        tidy_formulas(document)
        tidy_code(document)
    plain = _BLANK_LINE.sub("<p></p>", outline(body_of(document)))
    plain = _UNWRITABLE.sub(r"\2\3", _ADJACENT.sub("", plain))
    return escape_marked(turbohtml.parse(plain, positions=False).to_markdown(_style()))


@cache
def _style() -> "Markdown":
    from turbohtml import Markdown

    return Markdown(
        converters={
            VERBATIM_TAG: lambda element, _: element.text,
            "sub": lambda _, text: f"<sub>{text}</sub>",
            "sup": lambda _, text: f"<sup>{text}</sup>",
        }
    )
