"""Make the article's links and sources absolute, by the WHATWG URL standard."""

import re
from dataclasses import dataclass
from typing import Final

from ada_url import check_url, join_url, normalize_url
from selectolax.lexbor import LexborNode

from .jstext import NON_SPACE, SPACE
from .markup import Markup
from .tree import Element

_NO_URL: Final = "about:blank"
_CONTROLS: Final = re.compile("[\0- ]")
_MEDIA_TAGS: Final = frozenset({"img", "picture", "figure", "video", "audio", "source"})
# Most addresses are absolute or start at the root, and have nothing that a parser would change.
_PLAIN: Final = re.compile(
    r"(?:https?://(?:[a-z0-9-]++\.)++[a-z]++|(?!//))/(?:[\w/.,;:=&+@!*()$?#~-]++|%(?!2[eE]))*+",
    re.ASCII,
)
# The last branch skips a word that is no candidate at once, not a character at a time.
_SOURCE_SET_ITEM: Final = re.compile(
    rf"({NON_SPACE}+)((?:{SPACE}+[0-9.]+[xw])?{SPACE}*(?:,|\Z))|{NON_SPACE}+"
)


@dataclass(frozen=True)
class Base:
    url: str
    is_the_page: bool
    # "https://host", or empty for other schemes.
    origin: str

    def resolve(self, reference: str) -> str:
        if self.is_the_page and reference.startswith("#"):
            return reference
        if _PLAIN.fullmatch(reference) and "/." not in reference and "xn--" not in reference:
            if not reference.startswith("/"):
                return reference
            if self.origin:
                return self.origin + reference
        return _join(self.url, reference) or reference


def find_base(element: LexborNode | None, url: str | None) -> Base:
    """A `url` that is not absolute gives nothing to resolve against, as does none."""
    page = normalize_url(url) if url and check_url(url) else _NO_URL
    base = page if element is None else _join(page, element.attrs.get("href") or "") or page
    root = _join(base, "/") if base.startswith(("http:", "https:")) else None
    return Base(base, base == page, (root or "/")[:-1])


def resolve_urls(elements: list[Element], base: Base) -> None:
    for element in elements:
        attrs = element.attrs
        if element.tag == "a" and (href := attrs.get("href")):
            if href.startswith("javascript:"):
                _defuse(element)
            else:
                attrs["href"] = base.resolve(href)
        elif element.tag in _MEDIA_TAGS:
            for name in ("src", "poster"):
                if value := attrs.get(name):
                    attrs[name] = base.resolve(value)
            if value := attrs.get("srcset"):
                attrs["srcset"] = _SOURCE_SET_ITEM.sub(
                    lambda item: base.resolve(item[1]) + item[2] if item[1] else item[0], value
                )


def scheme_of(address: str) -> str:
    """As a browser reads it: in any case, and whatever tabs and control characters it holds."""
    return _CONTROLS.sub("", address.partition(":")[0]).lower() if ":" in address else ""


def _join(base: str, reference: str) -> str | None:
    try:
        return join_url(base, reference)
    except ValueError:
        return None


def _defuse(link: Element) -> None:
    """Scripts are gone, so a link that runs one keeps only its content."""
    nodes = link.nodes()
    if len(nodes) == 1 and not isinstance(nodes[0], Element | Markup):
        link.replace_by(nodes[0])
    else:
        link.tag, link.attrs = "span", {}
