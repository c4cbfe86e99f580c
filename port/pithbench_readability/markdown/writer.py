"""Write HTML as Markdown."""

from ..dom.limits import parse_trusted
from ..dom.source import body_of
from ..dom.urls import Base
from .blocks import write
from .code import tidy_code
from .formulas import tidy_formulas
from .images import load_images
from .outline import outline


def to_markdown(html: str, base: Base | None = None, *, is_tidy: bool = False) -> str:
    """`html` is a serialised tree. It `is_tidy` if its code, formulas and images are prepared."""
    document = parse_trusted(f"<!doctype html><body>{html}")
    if not is_tidy:
        tidy_formulas(document)
        tidy_code(document)
        load_images(document)
    for tag in ("iframe",) if is_tidy else ("iframe", "img"):
        for node in document.tags(tag):
            if base and (source := node.attrs.get("src")):
                node.attrs["src"] = base.resolve(source)
    return write(outline(body_of(document)))
