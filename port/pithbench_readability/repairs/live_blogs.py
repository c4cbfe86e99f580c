"""Of a live blog, short entries and the time of each are lost, or all entries but one."""

import re
from collections import defaultdict
from itertools import islice
from typing import Final

from ..dom.measure import link_density, text_length
from ..dom.source import nearest
from ..dom.tree import Element, holders
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ..metadata.claims import Claims
from ._document import WHOLE, keep_only
from ._evidence import find_all, holds_headline
from ._prose import FAR, FEW_WORDS, LABEL, MOST, NEAR, plain_length, prose_length
from ._words import intruder_word, replies_word, word_finder

_MIN_ENTRIES: Final = 3
_LIVE: Final = re.compile(
    r"\blive(?:[-_ ]?(?:blog|ticker|updates|news|text|coverage)|[/:]|\Z)|as.it.happened|ticker"
    r"|en.direct|/directo?/|[-/]live-",
    re.IGNORECASE,
)
_CLOCK: Final = re.compile(r"\W*\d\d?[:.h]\d\d\b")
_live_word: Final = word_finder("live ?(?:blog|ticker|feed|updates?|posts?|text)")
_time_word: Final = word_finder("time|timestamp|date|dateline|meta|header|published")
_ENTRY: Final = Verdict("live-blogs", "an entry of a live blog, or its introduction")
_BESIDE: Final = Verdict("live-blogs", "beside the entries of a live blog")


def _take_entries(attempt: Attempt) -> None:
    if not attempt.is_story or not _says_live(attempt.page.claims):
        return
    marked = attempt.source.css("time, [class*=time], [class*=date]")
    times = [one for one in find_all(marked, attempt) if _is_time(one)]
    entries = _entries(times)
    if sum(map(plain_length, entries)) <= MOST * prose_length(attempt.body) or not entries:
        return
    region = entries[0].parent or attempt.body
    for outer in islice(region.ancestors(), NEAR):
        if holds_headline(region, attempt) or outer is attempt.body.parent:
            break
        _keep_introduction(region, attempt)
        region = outer
    stamps = set(times)
    timed = holders(times)
    for entry in [one for one in (entries[0].parent or region).elements() if one in timed]:
        for element in (entry, *entry.descendants()):
            if element is entry or element in stamps or _time_word(element.names):
                element.names = ""
    keep_only(region, _ENTRY, attempt)


def _says_live(claims: Claims) -> bool:
    around = [one for time in claims.document.tags("time")[:FAR] for one in nearest(time, NEAR + 1)]
    if any(_live_word(f"{one.attrs.get('class')} {one.id}") for one in around):
        return True
    types = [str(item.get("@type")) for item in claims.items] + [kind for _, kind in claims.typed]
    if any(map(_LIVE.search, [claims.address, *claims.titles])):
        return True
    return any("LiveBlog" in kind for kind in types)


def _is_time(element: Element) -> bool:
    is_short = 0 < text_length(element) <= LABEL
    return is_short and (element.tag == "time" or _CLOCK.match(element.text()) is not None)


def _entries(times: list[Element]) -> list[Element]:
    """The like siblings with most text, of which each has a time and few links."""
    rows: defaultdict[tuple[Element | None, str], list[Element]] = defaultdict(list)
    for element in holders(times):
        if plain_length(element) >= FEW_WORDS and link_density(element) < MOST / 2:
            rows[element.parent, element.tag].append(element)
    found = [row for row in rows.values() if len(row) >= _MIN_ENTRIES and not _are_replies(row[0])]
    return max(found, key=lambda row: sum(map(plain_length, row)), default=[])


def _are_replies(entry: Element) -> bool:
    names = [one.names for one in (entry, *islice(entry.ancestors(), NEAR))]
    return any(map(replies_word, names)) or intruder_word(entry.names) == "comment"


def _keep_introduction(entries: Element, attempt: Attempt) -> None:
    for sibling in entries.parent.elements() if entries.parent else ():
        is_text = holds_headline(sibling, attempt) or link_density(sibling) < MOST / 2
        if sibling.index > entries.index or (sibling is not entries and not is_text):
            attempt.discard(sibling, _BESIDE)


HOOKS = Hooks(begin=(_take_entries,)) + WHOLE
