"""Give a real source to images that wait for a script to load them."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from ..dom.jstext import SPACE, split, trim
from ..dom.tree import Element, holders

# Base64 this short is under 100 bytes: a placeholder.
_MIN_REAL_BASE64: Final = 133

_EXTENSION: Final = r"\.(?:jpg|jpeg|png|webp)"
_ANY_CASE_EXTENSION: Final = re.compile(_EXTENSION, re.IGNORECASE | re.ASCII)
_SOURCE: Final = re.compile(_EXTENSION)
_SOURCE_SET: Final = re.compile(f"{_EXTENSION}{SPACE}+[0-9]")
_BASE64_PREFIX: Final = re.compile(r"data:\s*([^\s;,]+)\s*;\s*base64\s*,", re.IGNORECASE | re.ASCII)


def mentions_image(value: str) -> bool:
    return _ANY_CASE_EXTENSION.search(value) is not None


def load_lazy_images(media: Sequence[Element]) -> bool:
    """`media` are an article's images, pictures and figures. Return whether an image was added."""
    added = False
    with_image = holders(element for element in media if element.tag != "figure")
    for element in media:
        if element.tag == "img" and not _needs_source(element):
            continue
        for attribute, value in list(_lazy_sources(element)):
            if element.tag != "figure":
                element.attrs[attribute] = value
            elif element not in with_image:
                image = Element("img")
                image.attrs[attribute] = value
                element.adopt([*element.children, image])
                added = True
                break
    return added


def _needs_source(image: Element) -> bool:
    """Drops a placeholder source on the way."""
    attrs = image.attrs
    source = trim(attrs.get("src") or "")
    if inline := _BASE64_PREFIX.match(source):
        # An SVG can be meaningful in very few bytes.
        if inline[1] == "image/svg+xml":
            return False
        others = (value for name, value in attrs.items() if value and name != "src")
        if len(source) - inline.end() < _MIN_REAL_BASE64 and any(map(mentions_image, others)):
            del attrs["src"]
    has_source = "src" in attrs or (attrs.get("srcset") or "null") != "null"
    return not has_source or "lazy" in image.classes.lower()


def _lazy_sources(element: Element) -> Iterator[tuple[str, str]]:
    for name, value in element.attrs.items():
        if not value or name in ("src", "srcset", "alt"):
            continue
        if _SOURCE_SET.search(value):
            yield "srcset", value
        elif _SOURCE.search(trim(value), 1) and len(split(trim(value))) == 1:
            yield "src", value
