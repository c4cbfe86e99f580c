"""The date is missing where only a <time>, the address or a dateline gives it, or is not ISO."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from selectolax.lexbor import LexborNode

from ..dom.source import nearest
from ..extract.attempt import Attempt, Hooks, Kind
from ..metadata.claims import Claims
from ..metadata.dates import find_date
from ._prose import BRIEF, FEW_WORDS, LABEL, NEAR
from ._words import word_finder

_PUBLISHED_KEYS = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished",
    "citation_publication_date", "citation_date", "parsely-pub-date", "sailthru:date", "pubdate",
    "publishdate", "publish-date", "publish_date", "publication_date", "published_time",
    "dc:date:issued", "dcterms:issued", "dcterms:created", "dc:date:created", "date", "dc:date",
    "dcterms:date", "datecreated",
)  # fmt: skip
_CHANGED_KEYS = (
    "article:modified_time", "og:updated_time", "datemodified", "last-modified", "dcterms:modified",
)  # fmt: skip
_MARKED = (
    "[itemprop~=datePublished]",
    "[class*=dat i]:is([class*=date i], [class*=datum])",
    "[class*=meta]",
)
_IN_ADDRESS = re.compile(
    r"[/_-]((?:19|20)\d\d)(?:[/-](\d\d?|[a-z]{3})[/-](\d\d?)|(\d\d)(\d\d))(?![0-9a-z])"
)
_TIME_TAGS = ("time", "relative-time", "abbr")
_DATELINE_WORDS = ("Published", "Posted", "pdated", "edited", "modified", "Stand:", "Datum:")
_CHANGED = re.compile("updat|modifi|edited|aktualis|geändert|mis à jour|actualiz", re.IGNORECASE)
_elsewhere_word = word_finder("comments?|related|sidebar|teaser|widget|recent|popular")


def _correct(attempt: Attempt) -> None:
    page = attempt.page
    root = page.claims.document.tree.root
    language = (root.attrs.get("lang") or "").lower() if root else ""
    in_address = find_date(_in_address(page.claims))
    published = None
    for text in _mentions(page.claims, attempt):
        if day := find_date(text, month_first=language in ("en", "en-us")):
            published = text if _is_timestamp(text) and text.startswith(str(day)) else str(day)
            # A time in UTC can fall on the day before or after the one that readers were shown.
            if in_address and abs((in_address - day).days) == 1:
                published = str(in_address)
            break
    page.metadata = replace(page.metadata, published_time=published)


def _in_address(claims: Claims) -> str:
    match = _IN_ADDRESS.search(claims.address)
    if match is None:
        return ""
    year, month, day = filter(None, match.groups())
    return f"{year}-{month}-{day}" if month.isdigit() else f"{day} {month} {year}"


def _is_timestamp(text: str) -> bool:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return True


def _mentions(claims: Claims, attempt: Attempt) -> Iterator[str]:
    """Each text that may hold the date, the most trusted first."""
    yield from claims.meta(*_PUBLISHED_KEYS)
    yield from (one for one in claims.stated("datePublished") if isinstance(one, str))
    yield _in_address(claims)
    near = [node for node in claims.near_headline if node.tag in _TIME_TAGS]
    yield from (text for node in near if not _is_change(node) for text in _readings(node))
    lines = [text for node in claims.near_headline if (text := node.text_content)]
    lines = [line for line in lines if len(line.strip()) < BRIEF - FEW_WORDS]
    yield from sorted(lines, key=lambda line: _CHANGED.match(line.strip()) is not None)
    yield from _own_readings(claims.document.tags("time"))
    # On an overview, the dates that are marked are those of its teasers.
    if attempt.kind is not Kind.OVERVIEW:
        yield from _own_readings(claims.document.css(*_MARKED))
    yield from claims.meta(*_CHANGED_KEYS)
    for key in ("dateCreated", "dateModified"):
        yield from (one for one in claims.stated(key) if isinstance(one, str))
    # A press release begins with its date, and a wiki says when it was last edited.
    yield f" {attempt.article.text().strip()[:BRIEF]}"
    text = claims.document.body.text()
    yield from (text[at : at + LABEL] for word in _DATELINE_WORDS if (at := text.find(word)) >= 0)


def _own_readings(nodes: list[LexborNode]) -> Iterator[str]:
    own = (node for node in nodes[:LABEL] if not _is_elsewhere(node))
    return (text for node in own for text in _readings(node))


def _readings(node: LexborNode) -> Iterator[str]:
    attrs = node.attributes
    # The day alone, since a time of day is kept only where the page's metadata states it.
    yield from (f" {attrs[name]}" for name in ("datetime", "content", "title") if attrs.get(name))
    if len(text := node.text(separator=" ").strip()) < BRIEF:
        yield f" {text}"


def _is_change(time: LexborNode) -> bool:
    names = f"{time.attrs.get('class')} {time.attrs.get('itemprop')}"
    label = time.prev.text() if time.prev else ""
    return "ublish" not in names and _CHANGED.search(f"{names} {label[-FEW_WORDS:]}") is not None


def _is_elsewhere(node: LexborNode) -> bool:
    return any(
        one.tag in ("aside", "nav")
        or (one.tag != "body" and _elsewhere_word(one.attrs.get("class") or ""))
        for one in (node, *nearest(node, NEAR))
    )


HOOKS = Hooks(finish=(_correct,))
