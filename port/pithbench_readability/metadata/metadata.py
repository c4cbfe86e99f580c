"""Title, author and the like, as the page states them outside its text."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from ada_url import check_url

from ..dom.document import Document
from ..dom.jstext import SPACE, split, trim
from .title import page_title

_FLAGS = re.IGNORECASE | re.ASCII
_PROPERTY = re.compile(
    f"(?:article|dc|dcterm|og|twitter){SPACE}*:{SPACE}*"
    "(?:author|creator|description|published_time|title|site_name)",
    _FLAGS,
)
_NAME = re.compile(
    f"(?:(?:dc|dcterm|og|twitter|parsely|weibo:(?:article|webpage)){SPACE}*[-.:]{SPACE}*)?"
    "(?:author|creator|pub-date|description|title|site_name)",
    _FLAGS,
)
_PREFIXES = ("dc:", "dcterm:", "og:", "weibo:article:", "weibo:webpage:", "", "twitter:")

# The <meta> keys of each field, best first.
_KEYS = {
    "title": (*(f"{prefix}title" for prefix in _PREFIXES), "parsely-title"),
    "byline": ("dc:creator", "dcterm:creator", "author", "parsely-author", "article:author"),
    "excerpt": tuple(f"{prefix}description" for prefix in _PREFIXES),
    "site_name": ("og:site_name",),
    "published_time": ("article:published_time", "parsely-pub-date"),
}

_ENTITIES = {"&quot;": '"', "&amp;": "&", "&apos;": "'", "&lt;": "<", "&gt;": ">"}
_NAMED_ENTITY = re.compile("|".join(_ENTITIES))
_NUMERIC_ENTITY = re.compile("&#(?:x([0-9a-f]+)|([0-9]+));", _FLAGS)
_SURROGATES = range(0xD800, 0xE000)


@dataclass(frozen=True)
class Metadata:
    title: str
    byline: str | None = None
    excerpt: str | None = None
    site_name: str | None = None
    published_time: str | None = None


def read_metadata(document: Document, json_ld: Mapping[str, str | None]) -> Metadata:
    """JSON-LD comes first, then <meta>, and for the title, <title>."""
    values = _meta_values(document)
    found = {}
    for field, keys in _KEYS.items():
        if value := json_ld.get(field) or next(filter(None, map(values.get, keys)), None):
            found[field] = value
    if "title" not in found:
        found["title"] = page_title(document)
    return Metadata(**{field: _unescape(value) for field, value in found.items()})


def _meta_values(document: Document) -> dict[str, str]:
    values = {}
    for meta in document.tags("meta"):
        attrs = meta.attributes
        if not (content := attrs.get("content")):
            continue
        match = _PROPERTY.search(attrs.get("property") or "")
        if match := match or _NAME.fullmatch(trim(attrs.get("name") or "")):
            values["".join(split(match[0])).lower().replace(".", ":")] = trim(content)
    # Open Graph allows a link to the author's profile here, which is no byline.
    if check_url(values.get("article:author", "")):
        del values["article:author"]
    return values


def _unescape(text: str) -> str:
    """Undo a second layer of escaping, which many sites add by mistake."""
    text = _NAMED_ENTITY.sub(lambda match: _ENTITIES[match[0]], text)
    return _NUMERIC_ENTITY.sub(_character, text)


def _character(match: re.Match[str]) -> str:
    # int() refuses a decimal number of thousands of digits; float() does not.
    code = int(match[1], 16) if match[1] else float(match[2])
    if not 0 < code <= sys.maxunicode or int(code) in _SURROGATES:
        return "\ufffd"
    return chr(int(code))
