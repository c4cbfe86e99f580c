"""Where in a page a block stands, as far as the markup says."""

import re
from collections.abc import Mapping
from functools import lru_cache

BESIDE = "beside the article"
BODY = "body"

# A region outranks a structure: a list in a footer is "footer".
REGIONS = ("navigation", "header", "footer", "aside", "comments", "form")
STRUCTURES = ("caption", "table", "code", "list", "heading")
PLACES = (*REGIONS, *STRUCTURES, BESIDE, BODY)

_BY_TAG = {
    **dict.fromkeys(["nav", "menu"], "navigation"),
    **{tag: tag for tag in ["header", "footer", "aside", "table"]},
    **dict.fromkeys(["form", "select", "textarea", "fieldset"], "form"),
    **dict.fromkeys(["figure", "figcaption", "caption"], "caption"),
    "pre": "code",
    **dict.fromkeys(["ul", "ol", "dl"], "list"),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], "heading"),
}
_BY_ROLE = {
    **dict.fromkeys(["navigation", "menu", "menubar"], "navigation"),
    "banner": "header",
    "contentinfo": "footer",
    "complementary": "aside",
    **dict.fromkeys(["form", "search"], "form"),
}
_BY_NAME = {
    **dict.fromkeys(
        ["nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "pagination"],
        "navigation",
    ),
    **dict.fromkeys(["header", "masthead"], "header"),
    "footer": "footer",
    **dict.fromkeys(["aside", "sidebar"], "aside"),
    **dict.fromkeys(["comment", "comments", "commentlist", "disqus"], "comments"),
    **dict.fromkeys(["caption", "credit"], "caption"),
}
# "has-sidebar" and "tag-menu" say something about an element, not what it is.
_QUALIFIERS = frozenset(["has", "no", "with", "without", "and", "tag", "category"])
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These tags are also used to lay out whole pages.
_LAYOUT_TAGS = frozenset(["form", "table"])
_WRAPPER_SHARE = 0.5


def place_of(tag: str, attributes: Mapping[str, str | None], share: float, outer: str) -> str:
    """The place of an element that holds `share` of the page's text and stands in `outer`."""
    if outer == "comments":  # A comment has its own header, footer and form.
        return outer
    wrapper = share > _WRAPPER_SHARE
    own = None if wrapper and tag in _LAYOUT_TAGS else _BY_TAG.get(tag)
    if own not in REGIONS:
        own = _BY_ROLE.get(attributes.get("role") or "", own)
    if not wrapper and own != "heading":
        named = _named(attributes.get("id")) or _named(attributes.get("class"))
        if named and (own not in REGIONS or named == "comments"):
            own = named
    if own is None or (outer in REGIONS and own not in REGIONS):
        return outer
    return own


@lru_cache(maxsize=4096)
def _named(names: str | None) -> str | None:
    for name in (names or "").split():
        parts = [part.lower() for part in _NAME_PART.findall(name)]
        if _QUALIFIERS.isdisjoint(parts):
            for part in parts:
                if part in _BY_NAME:
                    return _BY_NAME[part]
    return None
