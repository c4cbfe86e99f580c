"""Write HTML as Markdown."""

import re
from typing import Final

from ..dom.limits import parse_trusted
from ..dom.source import body_of
from ..dom.urls import Base
from .code import tidy_code
from .emphasis import mark_emphasis, simplify_emphasis
from .formulas import tidy_formulas
from .images import load_images
from .outline import outline
from .text import unseal

_BLANK_LINE: Final = re.compile(r"<br>(?:\s*<br>)+")


def to_markdown(html: str, base: Base | None = None, *, is_tidy: bool = False) -> str:
    """`html` is a serialised tree. It `is_tidy` if its code, formulas and images are prepared."""
    # Slow to import, and not needed by those who want only text.
    import turbohtml

    document = parse_trusted(f"<!doctype html><body>{html}")
    if not is_tidy:
        tidy_formulas(document)
        tidy_code(document)
        load_images(document)
    for tag in ("iframe",) if is_tidy else ("iframe", "img"):
        for node in document.tags(tag):
            if base and (source := node.attrs.get("src")):
                node.attrs["src"] = base.resolve(source)
    plain = _BLANK_LINE.sub("<p></p>", outline(body_of(document)))
    tree = turbohtml.parse(simplify_emphasis(plain), positions=False)
    return unseal(mark_emphasis(tree.to_markdown()))
