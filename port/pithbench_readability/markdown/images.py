"""Find the address of an image that waits for a script to load it."""

import re
from collections.abc import Mapping
from typing import Final

from ..dom.document import Document

_LAZY_ATTRIBUTE: Final = re.compile(
    r"(?:data-)?(?!old-)(?:[a-z]+-)*(?:(?:lazy|orig|actual|real)?src(?:set)?|original(?:-set)?|lazy(?:load)?|echo)"
    r"|data-(?:url|image|img)(?:-?url)?"
)
_PLACEHOLDER_FILE: Final = re.compile(
    "blank|spacer|placeholder|pixel|transparent|loading|lazy|1x1|gr[ae]y"
)
_SURELY_LAZY: Final = frozenset({"data-src", "data-original", "data-lazy-src", "data-actualsrc"})
_CANDIDATE: Final = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:\s+([0-9]+(?:\.[0-9]+)?)[wx])?")


def load_images(document: Document) -> None:
    for image in document.tags("img"):
        attrs = image.attributes
        address = _source_of(attrs)
        if address is None and (picture := image.parent) is not None and picture.tag == "picture":
            offers = (_source_of(source.attributes) for source in picture.css("source"))
            address = next(filter(None, offers), None)
        if address and address != attrs.get("src"):
            image.attrs["src"] = address


def _source_of(attrs: Mapping[str, str | None]) -> str | None:
    """The address that a reader would be shown: the lazy one, or else `src`, or else `srcset`."""
    source = (attrs.get("src") or "").strip()
    if source and _SURELY_LAZY.isdisjoint(attrs) and not _is_placeholder(source):
        return source
    # Single addresses come before sets.
    for name in sorted(attrs, key=lambda name: (name.endswith("set"), name != "data-src")):
        value = (attrs[name] or "").strip()
        if name != "src" and value and _LAZY_ATTRIBUTE.fullmatch(name):
            value = _largest(value) if name.endswith("set") else value
            if ("/" in value or "." in value) and "{" not in value and not _is_placeholder(value):
                return value
    return source or None


def _is_placeholder(address: str) -> bool:
    if address.startswith(("data:", "about:", "#")):
        return True
    return _PLACEHOLDER_FILE.search(address.partition("?")[0].rpartition("/")[2]) is not None


def _largest(source_set: str) -> str:
    candidates: list[tuple[str, str]] = _CANDIDATE.findall(source_set)
    return max(candidates, key=lambda one: float(one[1] or 1), default=("", ""))[0]
