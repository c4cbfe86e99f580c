"""Each section of an e-mail is a table of its own, and only the longest is taken."""

import re
from typing import Final

from ..dom.measure import link_density, text_length
from ..dom.tree import Element, holders
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._document import WHOLE, keep_only
from ._evidence import tagged
from ._prose import MOST, STORY

_MIN_TABLES: Final = 3
_NEARLY_ALL: Final = 0.8
_MAIL_WORDS: Final = re.compile(
    r"unsubscribe|(?:view|read|open) (?:\w+ ){0,3}(?:in (?:your |a )?(?:web )?browser|online)"
    r"|update (?:your )?(?:email )?preferences|(?:received?|receiving) this|mailing address"
    r"|abbestellen|im browser|désinscri|désabonn|darse de baja|отписаться",
    re.IGNORECASE,
)
_CELL: Final = Verdict("newsletters", "a section of an e-mail")
_MAIL: Final = Verdict("newsletters", "a line about the e-mail itself, or a row of links")


def _take_whole(attempt: Attempt) -> None:
    tables = tagged(attempt, "table") if attempt.is_story else []
    if len(tables) < _MIN_TABLES or tagged(attempt, "nav", "form", "main", "article"):
        return
    for_layout = sum([table.attrs.get("role") == "presentation" for table in tables])
    links = (link.text() for link in tagged(attempt, "a"))
    if for_layout < _MIN_TABLES and not any(map(_MAIL_WORDS.search, links)):
        return
    elements = attempt.body.descendants()
    outer = holders([one for one in elements if one.tag == "table"])
    cells = [one for one in elements if one.tag in ("td", "th") and one not in outer]
    if sum(map(text_length, cells)) < _NEARLY_ALL * text_length(attempt.body):
        return
    longest = min(STORY, MOST * attempt.body.length)
    for cell in [one for one in cells if one.length < longest and _is_about_the_mail(one)]:
        attempt.discard(cell, _MAIL)
    for element in elements:
        element.names = ""
    keep_only(attempt.body, _CELL, attempt)


def _is_about_the_mail(cell: Element) -> bool:
    links = sum([one.tag == "a" for one in cell.descendants()])
    return (links > 1 and link_density(cell) > _NEARLY_ALL) or bool(_MAIL_WORDS.search(cell.text()))


HOOKS = Hooks(begin=(_take_whole,)) + WHOLE
