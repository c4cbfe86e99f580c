"""The byline is missing, or holds "By", a date, a job or an address beside the authors' names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import unescape
from itertools import pairwise
from typing import Any, Final

from selectolax.lexbor import LexborNode

from ..dom.source import nearest
from ..extract.attempt import Attempt, Hooks, Kind
from ..metadata.claims import Claims, one_line
from ._prose import BRIEF, FAR, LABEL, NEAR
from ._words import word_finder

_META_KEYS: Final = (
    "citation_author", "author", "article:author", "dc:creator", "dcterms:creator",
    "parsely-author", "sailthru:author", "byl", "og:article:author", "authors",
)  # fmt: skip
_MARKED: Final = (
    "[class*=uthor]",
    "[class*=yline]",
    "[itemprop~=author]",
    "a:is([rel~=author], [href*='/author/'], .username)",
)
# Inside a byline: what marks a name, and how many such to trust.
_NAME_MARKS: Final = (
    ("[itemprop=name], a[rel~=author], a[href*=author], .fn, .authors > .author", LABEL),
    ("[class*=name]", 1),
)
_BY: Final = (
    r"(?:(?:written|posted|published|words|text|story|article|created|reported|submitted|reviewed"
    r"|erstellt|geschrieben|veröffentlicht|verfasst|ein (?:artikel|beitrag)|publié|écrit|escrito"
    r") )?(?:by|von|par|por|door|przez)\b:?"
    r"|(?:authors?|autor(?:in|en|a)?|auteur|text|автор) ?:|作者[:：]?"
)
_LABEL: Final = re.compile(
    rf"(?:.*?[\d|·•] )??(?:{_BY})\s*|(?:about|über) (?:the author:? ?)?", re.IGNORECASE
)
_LEADING_BY: Final = re.compile(rf"\W*(?:{_BY})\s*", re.IGNORECASE)
# Where the names end.
_REST: Final = re.compile(
    r"\s*(?:[|·•(]|\s[-–—/]\s|-\s|\s@|\S+@|(?<!\w)\d|\s(?:on|am|in|le|el|at|for|für)\s"
    r"|\b(?i:updated|published|posted|veröffentlicht|last (?:updated|modified)|reviewed|follow)\b"
    r"|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
    r"|, (?:\w+ ){0,3}(?i:writer|editor|reporter|correspondent|CEO|founder|director|manager)\b)"
)
_AND: Final = re.compile(r"\s*(?:[,;]|\s(?:and|und|et|&)\s)\s*(?:and\s)?")
_NO_NAME: Final = re.compile(
    r"https?:|www\.|[{<]|\A(?:the )?(?:authors?|autor(?:in|en)?|by|unknown|share|null|none)\W*\Z"
    r"|\b(?:posts|articles|beiträge|profile|more|view|sign in|log ?in)\b",
    re.IGNORECASE,
)
_MAX_NAME_WORDS: Final = 5
_elsewhere_word: Final = word_finder(
    "comments?|related|sidebar|footer|teaser|testimonials?|reviews?"
)


def _correct(attempt: Attempt) -> None:
    page = attempt.page
    found = next(filter(None, map(_names, _sources(page.claims, attempt.kind))), None)
    names = found or _names([page.metadata.byline or page.byline or ""])
    page.byline = None
    page.metadata = replace(page.metadata, byline=", ".join(names) or None)


def _sources(claims: Claims, kind: Kind) -> Iterator[Iterable[str]]:
    """Each place that may name the authors, the most trusted first."""
    sites = {name.casefold() for name in claims.meta("og:site_name")}
    stated = [list(_stated_names(author, claims)) for author in claims.stated("author")[:1]]
    stated += [claims.meta(key) for key in _META_KEYS]
    # An account's name or the site's will do only if the page shows no better one.
    is_person = [
        any(" " in one and one.casefold() not in sites for one in names) for names in stated
    ]
    yield from (names for names, is_good in zip(stated, is_person, strict=True) if is_good)
    yield from _shown_names(claims, kind)
    yield from stated


def _stated_names(author: Any, claims: Claims) -> Iterator[str]:
    for one in author[:LABEL] if isinstance(author, list) else [author]:
        if isinstance(one, dict) and "name" not in one and "@id" in one:
            one = next((item for item in claims.items if item.get("@id") == one["@id"]), one)
        name = one.get("name") if isinstance(one, dict) else one
        if isinstance(name, str):
            yield one_line(unescape(name))


def _shown_names(claims: Claims, kind: Kind) -> Iterator[list[str]]:
    texts = [text.strip() for node in claims.near_headline if (text := node.text_content)]
    for text in texts:
        if len(text) < BRIEF and (label := _LEADING_BY.match(text)):
            name = text[label.end() :]
            if name[:1].isupper() and len(_AND.split(name)[0].split()) > 1:
                yield [name]
            elif not name:
                break
    # On an overview, the names that are marked are those of its teasers and reviews.
    marked = [] if kind is Kind.OVERVIEW else claims.document.css(*_MARKED)[:LABEL]
    marked = [node for node in marked if not _is_elsewhere(node)]
    near = {node.mem_id for node in claims.near_headline}
    for node in sorted(marked, key=lambda one: one.mem_id not in near):
        yield [name for one in _with_coauthors(node) for name in _names_in(one)]
    for text, following in pairwise(texts):
        if _LEADING_BY.fullmatch(text):
            yield [following]


def _with_coauthors(node: LexborNode) -> list[LexborNode]:
    """The node, and the like ones after it with only a comma or "and" between them."""
    found = [node]
    mark = (node.tag, node.attrs.get("class"), node.attrs.get("rel"))
    later = node.next
    while later is not None and len(found) < FAR:
        if later.is_element_node:
            is_like = (later.tag, later.attrs.get("class"), later.attrs.get("rel")) == mark
            if not is_like or later.text().strip()[:1].islower():
                break
            found.append(later)
        elif _AND.sub("", f" {one_line(later.text())} ").strip():
            break
        later = later.next
    return found


def _is_elsewhere(node: LexborNode) -> bool:
    return node.tag in ("body", "html", "article") or any(
        one.tag == "nav"
        or (one.tag == "div" and _elsewhere_word(one.attrs.get("class") or ""))
        or "comment" in (one.id or "")
        for one in (node, *nearest(node, NEAR))
    )


def _names_in(node: LexborNode) -> list[str]:
    if len(node.text().strip()) > 2 * BRIEF:
        return []
    for selector, most in _NAME_MARKS:
        if names := [text for one in node.css(selector) if (text := one.text().strip())]:
            return names[:most]
    lines = [one_line(line) for line in node.text(separator="\n").split("\n")]
    return [line for line in lines if line and not _LEADING_BY.fullmatch(line)][:1]


def _names(texts: Iterable[str]) -> list[str]:
    names = []
    for text in texts:
        text = one_line(text[: 2 * BRIEF])
        if _NO_NAME.search(text):
            continue
        text = text[label.end() :] if (label := _LABEL.match(text)) else text
        text = _REST.split(text, maxsplit=1)[0].strip(" ,:;-–—@")
        parts = _AND.split(text)
        if any(map(str.isalpha, text)) and all(
            len(one.split()) <= _MAX_NAME_WORDS for one in parts
        ):
            names.append(text)
    return list(dict.fromkeys(names))


HOOKS = Hooks(finish=(_correct,))
