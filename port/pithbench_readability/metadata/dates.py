"""Read a date as pages write it, in the languages of Europe and East Asia."""

import re
from datetime import date
from typing import Final

from .claims import one_line

# How each month's name begins.
_MONTHS: Final = (
    "jan|jän|ene|gen|stycz|янв", "feb|f[ée]v|lut|фев", "mar|mär|maa|mrt|мар",
    "apr|avr|abr|kwie|апр", "ma[yijg]|mei|ма[йя]", "jun|juin|giu|czerw|июн",
    "jul|juil|lug|lip|июл", "aug|ao[uû]|ago|sierp|авг", "sep|set|wrze|сен",
    "o[ck]t|ott|out|paźdz|окт", "nov|listop|ноя", "de[cz]|déc|dic|grud|дек",
)  # fmt: skip
_MONTH: Final = re.compile("|".join(f"({names})" for names in _MONTHS), re.IGNORECASE)
_NAME: Final = rf"(?:{'|'.join(_MONTHS)})[^\W\d]{{0,7}}"
_YEAR: Final = r"(?:19|20)\d\d"
_ANY_YEAR: Final = re.compile(rf"{_YEAR}|\d\.\d\d\.\d\d")
_FORMS: Final = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?<!\d)(?P<year>{_YEAR}) ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)",
        rf"\b(?P<day>\d\d?)(?:st|nd|rd|th|er|\.|º)?[ -]?(?:of |de )?(?P<name>{_NAME})\.?,?"
        rf"[ -](?:de )?(?P<year>{_YEAR})",
        rf"\b(?P<name>{_NAME})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>{_YEAR})",
        rf"\b(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>{_YEAR})(?!\d)",
        rf"\b(?P<day>\d\d?)(?P<either>[/-])(?P<month>\d\d?)[/-](?P<year>{_YEAR})(?!\d)",
        r"(?<![\w.])(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>[012]\d)(?![\w.])",
        rf"\A(?P<year>{_YEAR})(?P<month>\d\d)(?P<day>\d\d)(?:T|\Z)",
    )
]


def find_date(text: str, *, month_first: bool = False) -> date | None:
    """The first date in a text. `month_first` decides between two readings of 03/05/2024."""
    if not _ANY_YEAR.search(text):
        return None
    text = one_line(text)
    matches = filter(None, (form.search(text) for form in _FORMS))
    days = (_day(match.groupdict(), month_first) for match in sorted(matches, key=re.Match.start))
    return next(filter(None, days), None)


def _day(parts: dict[str, str], month_first: bool) -> date | None:
    year, day = int(f"20{parts['year']}"[-4:]), int(parts["day"])
    named = _MONTH.match(parts.get("name", ""))
    month = named.lastindex or 0 if named else int(parts["month"])
    readings = [(month, day), (day, month)] if "either" in parts else [(month, day)]
    for month, day in readings[::-1] if month_first else readings:
        try:
            return date(year, month, day)
        except ValueError:
            continue
    return None
