"""Dates of publication, as gold holds them."""

import re
from datetime import date, datetime

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ].*)?", re.IGNORECASE)
_FULL_YEAR = re.compile(r"\d{4}")
_LONGEST = 60


def iso_date(text: str | None) -> str | None:
    """YYYY-MM-DD, or None for what names no one day. 01/02/2024 has two readings, so none."""
    text = (text or "").strip()
    try:
        if match := _YEAR_FIRST.fullmatch(text):
            return date(*map(int, match.groups())).isoformat()
        return _only_reading(text) if len(text) <= _LONGEST and _FULL_YEAR.search(text) else None
    except (ValueError, OverflowError):
        return None


def _only_reading(text: str) -> str | None:
    from dateutil.parser import parse

    # The parser fills what is missing from a default, so two defaults show a gap.
    one = parse(text, default=datetime(2000, 1, 1), dayfirst=False, ignoretz=True)
    other = parse(
        text, default=datetime(2004, 3, 2), dayfirst=not text[:4].isdigit(), ignoretz=True
    )
    return one.date().isoformat() if one.date() == other.date() else None
