"""What the words in a class or an id say about an element. The lists are Readability's."""

import re
from collections.abc import Callable
from functools import lru_cache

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
_NOTABLE = re.compile(f"{_FURNITURE.pattern}|{_BYLINE.pattern}")
_SHARE = re.compile(r"(?<![a-z0-9])share(daddy)?(?![a-z0-9])")

# A page repeats few class strings many times. The cached functions are pure.
CACHE_SIZE = 8192


@lru_cache(CACHE_SIZE)
def is_notable(names: str) -> bool:
    """Whether they may suggest furniture or a byline. Single names recur more than their lists."""
    return any(map(_is_notable_name, names.lower().split(" ")))


@lru_cache(CACHE_SIZE)
def _is_notable_name(name: str) -> bool:
    return _NOTABLE.search(name) is not None


@lru_cache(CACHE_SIZE)
def furniture_word(names: str) -> str | None:
    """The word that marks these names as page furniture, unless another suggests content."""
    names = names.lower()
    match = _FURNITURE.search(names)
    return match[0] if match and not _MAYBE_CONTENT.search(names) else None


@lru_cache
def cue_finder(cues: tuple[str, ...]) -> Callable[[str], tuple[int, ...]]:
    """Make a function that gives the indexes of the patterns that match in some names.

    A space in a pattern stands for whatever divides two words of a name.
    """
    patterns = [re.compile(cue.replace(" ", "[-_]*")) for cue in cues]

    @lru_cache(CACHE_SIZE)
    def in_one(name: str) -> tuple[int, ...]:
        return tuple([index for index, pattern in enumerate(patterns) if pattern.search(name)])

    @lru_cache(CACHE_SIZE)
    def in_all(names: str) -> tuple[int, ...]:
        found = set().union(*map(in_one, names.lower().split()))
        return tuple(sorted(found)) if found else ()

    return in_all if cues else lambda names: ()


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
    padded = f" {name.lower()} "
    return NAME_WEIGHT * (bool(_POSITIVE.search(padded)) - bool(_NEGATIVE.search(padded)))
