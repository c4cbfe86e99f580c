"""What the words in a class or an id say about an element. The lists are Readability's."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Final

NAME_WEIGHT: Final = 25

_FURNITURE: Final = re.compile(
    "-ad-|ai2html|banner|breadcrumbs|combx|comment|community|cover-wrap|disqus|extra|footer|gdpr"
    "|header|legends|menu|related|remark|replies|rss|shoutbox|sidebar|skyscraper|social|sponsor"
    "|supplemental|ad-break|agegate|pagination|pager|popup|yom-remote"
)
_MAYBE_CONTENT: Final = re.compile("and|article|body|column|content|main|shadow")
_POSITIVE: Final = re.compile(
    "article|body|content|entry|main|page|pagination|post|text|blog|story"
)
_NEGATIVE: Final = re.compile(
    "-ad-|hidden| hid |banner|combx|comment|com-|contact|footer|gdpr|masthead|media|meta|outbrain"
    "|promo|related|scroll|share|shoutbox|sidebar|skyscraper|sponsor|shopping|tags|widget"
)
_BYLINE: Final = re.compile("byline|author|dateline|writtenby")
_LETTERS: Final = re.compile("[a-z]+")
_ONLY_LETTERS: Final = bytes(
    code if code in b"abcdefghijklmnopqrstuvwxyz" else 32 for code in range(256)
)
_SHARE: Final = re.compile(r"(?<![a-z0-9])share(daddy)?(?![a-z0-9])")

# A page repeats few class strings many times. The cached functions are pure.
CACHE_SIZE: Final = 16384


def by_first_letter(alternatives: str) -> str:
    """The same pattern with its alternatives grouped, so that a search tries far fewer of them."""
    groups: dict[str, list[str]] = {}
    one = ""
    for piece in alternatives.split("|"):
        one = f"{one}|{piece}" if one else piece
        if one.count("(") == one.count(")"):
            letter = one[0] if one[:2].isalpha() else ""
            groups.setdefault(letter, []).append(one.removeprefix(letter))
            one = ""
    return "|".join([f"{letter}(?:{'|'.join(rests)})" for letter, rests in groups.items()])


class CueFinder:
    """A quick test of which patterns match in a run of letters of some names, a bit for each.

    Lists of names seldom recur from page to page, but the runs of letters in them do.
    """

    def __init__(self) -> None:
        self._searches: list[Callable[[bytes], object]] = []
        self._cues: list[str] = []
        self._search_any: Callable[[bytes], object] | None = None
        self._in_run: dict[bytes, int] = {}
        self._in_names: dict[str, int] = {}

    def add(self, cue: str) -> int:
        """Return the cue's bit. Call it while the package is imported, before any `find`."""
        self._searches.append(re.compile(cue.encode()).search)
        self._cues.append(cue)
        return 1 << len(self._searches) - 1

    def find(self, names: str) -> int:
        bits = self._in_names.get(names, -1)
        if bits < 0:
            if len(self._in_names) > CACHE_SIZE:
                self._in_names.clear()
            bits = 0
            for run in names.lower().encode("ascii", "replace").translate(_ONLY_LETTERS).split():
                bits |= self._find_in_run(run)
            self._in_names[names] = bits
        return bits

    def _find_in_run(self, run: bytes) -> int:
        bits = self._in_run.get(run, -1)
        if bits < 0:
            if len(self._in_run) > 4 * CACHE_SIZE:
                self._in_run.clear()
            bits = 0
            if self._search_any is None:
                self._search_any = re.compile(by_first_letter("|".join(self._cues)).encode()).search
            if self._search_any(run) is not None:
                for at, search in enumerate(self._searches):
                    if search(run) is not None:
                        bits |= 1 << at
            self._in_run[run] = bits
        return bits


def _cue(pattern: re.Pattern[str]) -> str:
    """A cue that is there wherever the list matches: each entry's last run of letters."""
    runs = [(entry, _LETTERS.findall(entry)[-1]) for entry in pattern.pattern.split("|")]
    return "|".join(run if entry.endswith(run) else f"{run}$" for entry, run in runs)


CUES: Final = CueFinder()
_MAY_BE_FURNITURE: Final = CUES.add(_cue(_FURNITURE))
_MAY_BE_POSITIVE: Final = CUES.add(_cue(_POSITIVE))
_MAY_BE_NEGATIVE: Final = CUES.add(_cue(_NEGATIVE))
NOTABLE: Final = _MAY_BE_FURNITURE | CUES.add(_cue(_BYLINE))


def may_count_against(names: str) -> bool:
    """False for most names that are no furniture and have no negative weight."""
    return CUES.find(names) & (_MAY_BE_FURNITURE | _MAY_BE_NEGATIVE) != 0


@lru_cache(CACHE_SIZE)
def furniture_word(names: str) -> str | None:
    """The word that marks these names as page furniture, unless another suggests content."""
    if not CUES.find(names) & _MAY_BE_FURNITURE:
        return None
    names = names.lower()
    match = _FURNITURE.search(names)
    return match[0] if match and not _MAYBE_CONTENT.search(names) else None


@lru_cache(CACHE_SIZE)
def suggests_byline(names: str) -> bool:
    return _BYLINE.search(names.lower()) is not None


def suggests_sharing(names: str) -> bool:
    names = names.lower()
    return "share" in names and _SHARE.search(names) is not None


def name_weight(name: str) -> int:
    """The points that one class or id attribute adds to a score."""
    cues = CUES.find(name)
    # Each positive entry is a plain run of letters, so its cue is proof.
    weight = NAME_WEIGHT if cues & _MAY_BE_POSITIVE else 0
    return weight - NAME_WEIGHT if cues & _MAY_BE_NEGATIVE and _is_negative(name) else weight


@lru_cache(CACHE_SIZE)
def _is_negative(name: str) -> bool:
    return _NEGATIVE.search(f" {name.lower()} ") is not None
