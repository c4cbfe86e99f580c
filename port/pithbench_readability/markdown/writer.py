"""Write HTML as Markdown."""

from selectolax.lexbor import LexborHTMLParser

from ..dom.document import Document
from ..dom.limits import parse_trusted
from ..dom.source import body_of, parse_document
from ..dom.urls import Base, find_base
from .blocks import write
from .code import tidy_code
from .formulas import tidy_formulas
from .images import load_images
from .outline import outline


def page_to_markdown(html: str, url: str | None = None) -> str:
    """All of a page or fragment, from anywhere. Links are resolved as an article's are."""
    document = parse_document(html)
    base = find_base(document.css_first("base[href]"), url)
    for link in document.tags("a"):
        if address := link.attrs.get("href"):
            link.attrs["href"] = base.resolve(address)
    return _write(document, base, is_tidy=False)


def to_markdown(html: str, base: Base | None = None, *, is_tidy: bool = False) -> str:
    """`html` is a serialised tree. It `is_tidy` if its code, formulas and images are prepared."""
    return _write(parse_trusted(f"<!doctype html><body>{html}"), base, is_tidy=is_tidy)


def _write(tree: LexborHTMLParser, base: Base | None, *, is_tidy: bool) -> str:
    if not is_tidy:
        document = Document(tree)
        tidy_formulas(document)
        tidy_code(document)
        load_images(document)
    for tag in ("iframe",) if is_tidy else ("iframe", "img"):
        for node in tree.tags(tag):
            if base and (source := node.attrs.get("src")):
                node.attrs["src"] = base.resolve(source)
    return write(outline(body_of(tree)))
