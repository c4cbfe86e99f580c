"""Whether an extractor got a page's title, author and date."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime

from pithbench.score.text import tokens
from pithbench_corpora.page import Gold

_BYLINE_FILLERS = frozenset(["by", "and"])
MAX_DATE_CHARACTERS = 100
# Neither "yesterday" nor "March 2024" is a day: the result must not depend on when we ask.
_WHOLE_DATES = {"STRICT_PARSING": True, "PARSERS": ["timestamp", "absolute-time"]}
_LABEL = re.compile(r"^[^\d:]+:")  # Such as "Published:".


def metadata_counts(
    gold: Gold, title: str, author: str, day: str, wanted: Collection[str]
) -> dict[str, list[float]]:
    """[1 if right, 1] for each of the three that is wanted, and that the gold has."""
    counts: dict[str, list[float]] = {}
    if "title-accuracy" in wanted and (true_title := tokens(gold.title or "")):
        counts["title"] = [int(tokens(title) == true_title), 1]
    if "author-accuracy" in wanted and (true_names := _names(gold.author or "")):
        counts["author"] = [int(_names(author) == true_names), 1]
    if "date-accuracy" in wanted and (true_days := _days(gold.date or "")):
        counts["date"] = [int(bool(_days(day) & true_days)), 1]
    return counts


def _names(byline: str) -> set[str]:
    return set(tokens(byline)) - _BYLINE_FILLERS


def _days(text: str) -> set[date]:
    """The day as it is written, whatever its time zone. 03/05/2024 may be either of two."""
    text = _LABEL.sub("", text).strip()
    with suppress(ValueError):
        return {datetime.fromisoformat(text).date()}
    if not 0 < len(text) <= MAX_DATE_CHARACTERS:
        return set()
    import dateparser  # Slow to load, and most extractors give ISO dates.

    orders = ["YMD"] if text[:4].isdecimal() else ["DMY"] if "." in text else ["DMY", "MDY"]
    settings = _WHOLE_DATES | ({"TIMEZONE": "UTC"} if text.isdecimal() else {})
    parsed = (dateparser.parse(text, settings=settings | {"DATE_ORDER": o}) for o in orders)
    return {moment.date() for moment in parsed if moment}
