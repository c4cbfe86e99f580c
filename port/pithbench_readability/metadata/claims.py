"""All that a page says about itself, read more leniently than Readability does."""

import json
from collections.abc import Sequence
from functools import cached_property
from html import unescape
from itertools import islice
from typing import Any

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.source import following, preceding
from .title import repeats, title_text

_NODES_BEFORE_HEADLINE = 25
_NODES_AFTER_HEADLINE = 150
_MAX_HEADLINES = 10
_WORK_TYPES = ("Article", "Posting", "Report", "Recipe", "Review", "Question", "HowTo")
_OTHER_WORKS = ("Comment", "Answer", "ImageObject", "ListItem", "Organization", "WebSite")


def one_line(text: str) -> str:
    return " ".join(text.split())


class Claims:
    def __init__(self, document: Document, json_ld: Sequence[str], url: str | None) -> None:
        self.document = document
        self._json_ld = json_ld
        self._url = url

    @cached_property
    def _metas(self) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for meta in self.document.tags("meta"):
            attrs = meta.attributes
            key = attrs.get("property") or attrs.get("name") or attrs.get("itemprop")
            if key and (content := attrs.get("content")):
                values.setdefault(key.lower().replace(".", ":"), []).append(content)
        return values

    def meta(self, *keys: str) -> list[str]:
        """The content of each <meta> with one of the keys, in the order of the keys."""
        return [one_line(unescape(value)) for key in keys for value in self._metas.get(key, ())]

    @cached_property
    def items(self) -> list[dict[str, Any]]:
        """The objects at the top of the JSON-LD, in its graphs, and their main entities."""
        pending: list[Any] = []
        for text in self._json_ld:
            try:
                pending.append(json.loads(text, strict=False))
            except (ValueError, RecursionError):
                continue
        items = []
        for value in pending:
            if isinstance(value, list):
                pending += value
            elif isinstance(value, dict):
                items.append(value)
                pending += value.get("@graph"), value.get("mainEntity")
        return items

    @cached_property
    def typed(self) -> list[tuple[LexborNode, str]]:
        """The elements that microdata gives a type, and that type."""
        return [(node, node.attrs["itemtype"] or "") for node in self.document.css("[itemtype]")]

    def stated(self, key: str) -> list[Any]:
        """What the JSON-LD gives for a key: first for an article, then for the page as a whole."""
        having = [item for item in self.items if item.get(key) and not _is_a(item, _OTHER_WORKS)]
        return [item[key] for item in sorted(having, key=lambda one: not _is_a(one, _WORK_TYPES))]

    @cached_property
    def address(self) -> str:
        if self._url:
            return self._url
        links = (
            link for link in self.document.tags("link") if link.attrs.get("rel") == "canonical"
        )
        return next(
            (link.attrs.get("href") or "" for link in links), "".join(self.meta("og:url")[:1])
        )

    @cached_property
    def titles(self) -> list[str]:
        headlines = [
            one_line(unescape(one)) for one in self.stated("headline") if isinstance(one, str)
        ]
        found = [*self.meta("og:title"), *headlines[:1], *self.meta("twitter:title", "dc:title")]
        return list(filter(None, [*found, one_line(title_text(self.document))]))

    @cached_property
    def headings(self) -> list[LexborNode]:
        return [one for one in self.document.tags("h1")[:_MAX_HEADLINES] if one.text().strip()]

    @cached_property
    def headline(self) -> LexborNode | None:
        """The longest <h1> or early <h2> that repeats a title, or else the first <h1>."""
        known = " ".join(self.titles)
        for level in (self.headings, self.document.tags("h2")[:_MAX_HEADLINES]):
            if like := [one for one in level if repeats(one.text(), known)]:
                return max(like, key=lambda one: len(one.text().strip()))
        return next(iter(self.headings), None)

    @cached_property
    def near_headline(self) -> list[LexborNode]:
        """The elements and texts just after the headline, and then the few before it."""
        start = self.headline or self.document.body
        after = following(start, skip_inside=self.headline is not None)
        nodes = [*islice(after, _NODES_AFTER_HEADLINE)]
        return nodes + [*islice(preceding(start), _NODES_BEFORE_HEADLINE)][::-1]


def _is_a(item: dict[str, Any], kinds: tuple[str, ...]) -> bool:
    types = item.get("@type")
    names = types if isinstance(types, list) else [types]
    return any(isinstance(name, str) and name.endswith(kinds) for name in names)
