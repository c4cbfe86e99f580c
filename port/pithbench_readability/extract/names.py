"""What the words in a class or an id say about an element. The lists are Readability's."""

import re
from collections.abc import Callable
from functools import lru_cache, reduce
from operator import or_

NAME_WEIGHT = 25

_FURNITURE = re.compile(
    "-ad-|ai2html|banner|breadcrumbs|combx|comment|community|cover-wrap|disqus|extra|footer|gdpr"
    "|header|legends|menu|related|remark|replies|rss|shoutbox|sidebar|skyscraper|social|sponsor"
    "|supplemental|ad-break|agegate|pagination|pager|popup|yom-remote"
)
_MAYBE_CONTENT = re.compile("and|article|body|column|content|main|shadow")
_POSITIVE = re.compile("article|body|content|entry|main|page|pagination|post|text|blog|story")
_NEGATIVE = re.compile(
    "-ad-|hidden| hid |banner|combx|comment|com-|contact|footer|gdpr|masthead|media|meta|outbrain"
    "|promo|related|scroll|share|shoutbox|sidebar|skyscraper|sponsor|shopping|tags|widget"
)
_BYLINE = re.compile("byline|author|dateline|writtenby")
_LETTERS = re.compile("[a-z]+")
_SHARE = re.compile(r"(?<![a-z0-9])share(daddy)?(?![a-z0-9])")

# A page repeats few class strings many times. The cached functions are pure.
CACHE_SIZE = 8192


@lru_cache(CACHE_SIZE)
def _letter_runs(names: str) -> frozenset[str]:
    return frozenset(_LETTERS.findall(names.lower()))


@lru_cache
def cue_finder(cues: tuple[str, ...]) -> Callable[[str], int]:
    """Make a quick test of which patterns match in a run of letters of some names, a bit for each.

    Lists of names seldom recur from page to page, but the runs of letters in them do.
    """
    patterns = [re.compile(cue) for cue in cues]

    @lru_cache(CACHE_SIZE)
    def in_run(run: str) -> int:
        return sum(1 << index for index, pattern in enumerate(patterns) if pattern.search(run))

    @lru_cache(CACHE_SIZE)
    def in_names(names: str) -> int:
        return reduce(or_, map(in_run, _letter_runs(names)), 0)

    return in_names


def _cue(*patterns: re.Pattern[str]) -> str:
    """A cue that is there wherever one of these lists matches: each entry's last run of letters."""
    entries = (entry for pattern in patterns for entry in pattern.pattern.split("|"))
    runs = ((entry, _LETTERS.findall(entry)[-1]) for entry in entries)
    return "|".join(run if entry.endswith(run) else f"{run}$" for entry, run in runs)


NOTABLE_CUE = _cue(_FURNITURE, _BYLINE)
_may_weigh = cue_finder((_cue(_POSITIVE, _NEGATIVE),))


@lru_cache(CACHE_SIZE)
def furniture_word(names: str) -> str | None:
    """The word that marks these names as page furniture, unless another suggests content."""
    names = names.lower()
    match = _FURNITURE.search(names)
    return match[0] if match and not _MAYBE_CONTENT.search(names) else None


@lru_cache(CACHE_SIZE)
def suggests_byline(names: str) -> bool:
    return _BYLINE.search(names.lower()) is not None


@lru_cache(CACHE_SIZE)
def suggests_sharing(names: str) -> bool:
    names = names.lower()
    return "share" in names and _SHARE.search(names) is not None


@lru_cache(CACHE_SIZE)
def name_weight(name: str) -> int:
    """The points that one class or id attribute adds to a score."""
    if not _may_weigh(name):
        return 0
    padded = f" {name.lower()} "
    return NAME_WEIGHT * (bool(_POSITIVE.search(padded)) - bool(_NEGATIVE.search(padded)))
