"""Dates of publication, as gold holds them."""

import re
from datetime import date

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ].*)?", re.IGNORECASE)


def iso_date(text: str | None) -> str | None:
    """YYYY-MM-DD, or None for what names no one day. 01/02/2024 has two readings, so none."""
    match = _YEAR_FIRST.fullmatch((text or "").strip())
    try:
        return date(*map(int, match.groups())).isoformat() if match else None
    except ValueError:
        return None
