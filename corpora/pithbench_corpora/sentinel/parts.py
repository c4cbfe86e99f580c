"""The pieces of markup that page shapes share."""

from collections.abc import Iterable
from typing import Final

from pithbench_corpora.sentinel.writer import Label, Writer

BOILERPLATE: Final = "boilerplate"
PARAGRAPH_LENGTH = 400
# At most four words: a longer lone <h1> is taken for the missing title, and moved there.
HEADING_LENGTH = 28


def tag(opening: str, *children: str) -> str:
    """A block element. Line breaks keep the words of neighbouring blocks apart."""
    return "\n".join([f"<{opening}>", *children, f"</{opening.split()[0]}>"])


def leaf(opening: str, content: str) -> str:
    """An element that holds exactly `content`, with no white space to change its length."""
    return f"<{opening}>{content}</{opening.split()[0]}>"


def wrapped(depth: int, *children: str) -> str:
    return "\n".join(["<div>" * depth, *children, "</div>" * depth])


def headline(w: Writer) -> str:
    return leaf("h1", w.phrase("headline", HEADING_LENGTH))


def paragraphs(
    w: Writer,
    count: int,
    length: int = PARAGRAPH_LENGTH,
    name: str = "paragraph",
    label: Label = "article",
) -> str:
    return "\n".join(leaf("p", w.prose(f"{name}-{i + 1}", length, label)) for i in range(count))


def links(w: Writer, name: str, count: int, length: int = 12) -> str:
    texts = w.phrases(name, count, length, BOILERPLATE)
    anchors = (leaf(f'a href="/{name}/{i}"', text) for i, text in enumerate(texts))
    return tag("ul", *(leaf("li", anchor) for anchor in anchors))


def notice(w: Writer, name: str, length: int, link: int = 0) -> str:
    return leaf("p", w.prose(name, length, BOILERPLATE, link=link))


def table(cells: Iterable[str], columns: int) -> str:
    """The first row is the head."""
    head, *body = zip(*[iter(cells)] * columns, strict=True)
    return tag(
        "table",
        tag("thead", tag("tr", *(leaf("th", cell) for cell in head))),
        tag("tbody", *(tag("tr", *(leaf("td", cell) for cell in row)) for row in body)),
    )
