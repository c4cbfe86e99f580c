"""The title keeps the site's name, or loses its own first half."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate
from typing import Final

from ..extract.attempt import Attempt, Hooks
from ..metadata.claims import Claims, one_line
from ..metadata.title import repeats
from ._prose import BRIEF, FEW_WORDS, MOST, NEAR, STORY

_SEPARATOR: Final = re.compile(r"(\s+(?:[-–—·•»«›>/~]|::|--|//)\s+|\s*[|｜]\s*|_(?=[^\x00-\x7f]))")
_NOT_LETTERS: Final = re.compile(r"[\W_]+")
_HOST: Final = re.compile(r"//(?:www\.)?([^/:]+)")
_ANCHOR_MARKS: Final = " ¶#§\u200b\uf0c1"


def _correct(attempt: Attempt) -> None:
    page = attempt.page
    if title := _title(page.claims):
        page.metadata = replace(page.metadata, title=title)


def _title(claims: Claims) -> str | None:
    sites = _site_names(claims)
    titles = [title for title in claims.titles if _letters(title) not in sites]
    headline = claims.headline
    headings = [] if headline is None else [headline, *claims.headings]
    # A subheading can repeat one word of the title, as "GIT" does on the page of "git-add(1)".
    if headline is not None and headline.tag == "h2" and _is_fragment(headline.text(), titles):
        headings = headings[1:]
    shown = [one_line(one.text()).strip(_ANCHOR_MARKS) for one in headings]
    shown = [one for one in shown if 0 < len(one) <= 2 * BRIEF and _letters(one) not in sites]
    # The headline that readers see is the title, if what the page states bears it out.
    subheadings = [one_line(one.text()) for one in claims.document.tags("h2")[:NEAR]]
    for heading in shown + [one for one in subheadings if _letters(one) not in sites]:
        if any(_is_main_part(heading, title) for title in titles):
            return heading
    for heading in shown:
        if any(_letters(heading) == _parts(title)[0] for title in titles):
            return heading
    stated = _without_site(titles[0], sites) if titles else None
    # A headline may hold a kicker or a date besides the title.
    if shown and stated and len(stated) > FEW_WORDS and stated in shown[0]:
        return stated
    if shown and (stated is None or _is_only_headline(shown[0], stated, claims)):
        return shown[0]
    return stated


def _is_fragment(heading: str, titles: list[str]) -> bool:
    letters = _letters(heading)
    parts = [part for title in titles for part in _parts(title) if letters in part]
    return bool(parts) and all(len(letters) < MOST * len(part) + 1 for part in parts)


@lru_cache(8)
def _parts(title: str) -> list[str]:
    return list(map(_letters, _SEPARATOR.split(title[: 2 * STORY])[::2]))


def _is_main_part(heading: str, title: str) -> bool:
    """Whether the heading is the title's longest part, or several of its first parts."""
    parts = _parts(title)
    letters = _letters(heading)
    return letters == max(parts, key=len) or letters in list(accumulate(parts))[1:]


def _is_only_headline(heading: str, stated: str, claims: Claims) -> bool:
    is_like = repeats(heading, stated) or repeats(stated, heading)
    return len(claims.headings) == 1 and (is_like or len(heading) >= FEW_WORDS)


def _without_site(title: str, sites: set[str]) -> str:
    pieces = _SEPARATOR.split(title)
    if len(pieces) == 1:
        rest, _, last = title.rpartition(": ")
        return rest if rest and _letters(last) in sites else title
    # In "Vector< T > Class", the sign closes a bracket.
    if pieces[-2].strip() == ">" and "<" in title:
        return title
    first, last = _letters(pieces[0]), _letters(pieces[-1])
    if first in sites:
        return "".join(pieces[2:])
    # A site's name is short, and a bar seldom stands inside a headline.
    is_site = any(site in last for site in sites) or "|" in pieces[-2]
    if is_site or len(last) < min(len(title) / 2, FEW_WORDS):
        return "".join(pieces[:-2]) or title
    return title


def _site_names(claims: Claims) -> set[str]:
    names = claims.meta("og:site_name", "application-name")
    names += [str(item.get("name")) for item in claims.items if item.get("@type") == "WebSite"]
    links = claims.document.tags("link")
    names += [link.attrs.get("title") or "" for link in links if link.attrs.get("rel") == "home"]
    if host := _HOST.search(claims.address):
        names += host[1], max(host[1].split("."), key=len)
    return set(map(_letters, names)) - {""}


@lru_cache(64)  # Each heading is compared with each part of each title.
def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()


HOOKS = Hooks(finish=(_correct,))
