"""The suite's one reader of dates, for gold and for what extractors return."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

MAX_CHARACTERS = 100
# Neither "yesterday" nor "March 2024" is a day: the result must not depend on when we ask.
_WHOLE_DATES = {"STRICT_PARSING": True, "PARSERS": ["timestamp", "absolute-time"]}
_LABEL = re.compile(r"^[^\d:]+:")  # Such as "Published:".
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ].*)?", re.IGNORECASE)
_FULL_YEAR = re.compile(r"(?<!\d)\d{4}(\d{4})?(?!\d|-W)")
_DOTTED = re.compile(r"^(\d\d?)\.(\d\d?)\.")


@lru_cache(maxsize=4096)
def possible_days(text: str) -> frozenset[date]:
    """The day as it is written, whatever its time zone. 03/05/2024 may be either of two."""
    text = _LABEL.sub("", text).strip()
    with suppress(ValueError):
        return frozenset([datetime.fromisoformat(text).date()])
    if not 0 < len(text) <= MAX_CHARACTERS:
        return frozenset()
    import dateparser  # Slow to load, and most dates are in ISO form.

    orders = ["YMD"] if text[:4].isdecimal() else ["DMY"] if "." in text else ["DMY", "MDY"]
    settings = _WHOLE_DATES | ({"TIMEZONE": "UTC"} if text.isdecimal() else {})
    parsed = (dateparser.parse(text, settings=settings | {"DATE_ORDER": o}) for o in orders)
    return frozenset(moment.date() for moment in parsed if moment)


def iso_date(text: str | None) -> str | None:
    """Gold as YYYY-MM-DD, or None unless the day is sure: not 01.02.2024, 2022-29-11 or 9/3/24."""
    text = (text or "").strip()
    with suppress(ValueError, OverflowError):
        if match := _YEAR_FIRST.fullmatch(text):
            return date(*map(int, match.groups())).isoformat()
        if _FULL_YEAR.search(text):
            (day,) = possible_days(_DOTTED.sub(r"\1/\2/", text))
            return day.isoformat()
    return None
