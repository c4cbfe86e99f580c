"""Metadata from the page's first schema.org article in JSON-LD."""

import json
import re
from typing import Any, Final, NoReturn

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.jstext import trim
from .title import page_title, repeats

_SCHEMA_ORG: Final = re.compile(r"https?://schema\.org/?")
_ARTICLE_TYPE: Final = re.compile(
    r"\AArticle|(?:AdvertiserContent|News|Satirical|Scholarly|Tech)Article|Report"
    r"|(?:SocialMedia|Blog|DiscussionForum)Posting|APIReference\Z"
)


def json_ld_scripts(document: Document, *, leniently: bool = False) -> list[LexborNode]:
    """Readability knows the type only in lower case, and without a parameter."""
    found = []
    for script in document.tags("script"):
        kind = script.attributes.get("type") or ""
        if (kind.partition(";")[0].strip().lower() if leniently else kind) == "application/ld+json":
            found.append(script)
    return found


def read_json_ld(texts: list[str], document: Document) -> dict[str, str | None]:
    """The fields found, under the names of `Metadata`."""
    for text in texts:
        try:
            article = _find_article(_decode(text))
        except (ValueError, RecursionError):
            continue
        if article is not None:
            return {
                "title": _title(article, document),
                "byline": _authors(article.get("author")),
                "excerpt": _text(article, "description"),
                "site_name": _text(article.get("publisher"), "name"),
                "published_time": _text(article, "datePublished"),
            }
    return {}


def _decode(text: str) -> Any:
    if trim(text).startswith("<![CDATA["):
        text = text.partition("<![CDATA[")[2]
    if trim(text).endswith("]]>"):
        text = text.rpartition("]]>")[0]
    return json.loads(text, parse_constant=_refuse_constant, parse_int=float)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def _find_article(data: Any) -> dict[str, Any] | None:
    if isinstance(data, list):
        data = next(filter(_is_article, data), None)
    if not isinstance(data, dict):
        return None
    context = data.get("@context")
    if isinstance(context, dict):
        context = context.get("@vocab")
    if not isinstance(context, str) or not _SCHEMA_ORG.fullmatch(context):
        return None
    graph = data.get("@graph")
    items = graph if not data.get("@type") and isinstance(graph, list) else [data]
    return next(filter(_is_article, items), None)


def _is_article(item: Any) -> bool:
    kind = item.get("@type") if isinstance(item, dict) else None
    if item is None or not isinstance(kind, str | None):
        raise ValueError("Readability gives up on a script at a null item or a list of types")
    return bool(kind and _ARTICLE_TYPE.search(kind))


def _text(item: Any, key: str) -> str | None:
    value = item.get(key) if isinstance(item, dict) else None
    return trim(value) if isinstance(value, str) else None


def _title(article: dict[str, Any], document: Document) -> str | None:
    name, headline = article.get("name"), article.get("headline")
    if isinstance(name, str) and isinstance(headline, str) and name != headline:
        # Sites put their own name in either field, so the page's title decides.
        title = page_title(document)
        return headline if repeats(title, headline) and not repeats(title, name) else name
    return _text(article, "name" if isinstance(name, str) else "headline")


def _authors(author: Any) -> str | None:
    names = [_text(one, "name") for one in (author if isinstance(author, list) else [author])]
    if not names or names[0] is None:
        return None
    return ", ".join(name for name in names if name is not None)
