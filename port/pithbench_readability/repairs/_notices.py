"""Know a cookie or legal notice by its wording, where no name or button gives it away."""

import re
from typing import Final

from ..dom.measure import text_length
from ..dom.source import nearest
from ..dom.tree import Element, holders
from ..extract.attempt import Attempt, Selection
from ..extract.verdict import Verdict
from ._evidence import find_all, headlines, holds_headline
from ._prose import BRIEF, FAR, prose_length

_MIN_TERMS: Final = 3

_TERM: Final = re.compile(
    r"\b(cookie|consent|privacy|personal data|partners|third.part|your (?:device|browser)"
    r"|personali[sz]|advertis|liab(?:le|ility)|warrant(?:y|ies)|terms (?:of|and|&) |disclaim"
    r"|copyright|rights reserved|einwillig|datenschutz|haftung|données personnelles|privacidad)"
)

_NOTICE: Final = Verdict("consent", "worded as a cookie or legal notice, apart from the story")
_STORY: Final = Verdict("consent", "the headline and its prose, which a notice had beaten")


def prefer_the_story(selection: Selection, attempt: Attempt) -> Selection:
    """Drop what is worded as a notice, if the headline has prose of its own elsewhere."""
    apart = [element for element in selection if not holds_headline(element, attempt)]
    story = _story_apart_from(apart, attempt) if apart else None
    if story is None:
        return selection
    notices = dict.fromkeys(filter(_reads_as_notice, apart))
    if not notices or _reads_as_notice(story):
        return selection
    for notice in notices:
        attempt.note(notice, _NOTICE, kept=False)
    if attempt.winner not in notices:
        return {one: verdict for one, verdict in selection.items() if one not in notices}
    attempt.winner, attempt.winner_verdict = story, _STORY
    attempt.winner_parent = story.parent or attempt.body
    attempt.scores.setdefault(story, 0)
    return {story: _STORY}


def _story_apart_from(others: list[Element], attempt: Attempt) -> Element | None:
    """The smallest element with the headline and prose, unless notices are the page's subject."""
    headline = next(iter(headlines(attempt)), None)
    if headline is None or _TERM.search(headline.text().lower()):
        return None
    # The headline itself may be gone, as a repeat of the title.
    too_wide = holders(others)
    for element in reversed(find_all(nearest(headline, FAR), attempt)):
        if element not in too_wide and prose_length(element) >= BRIEF:
            return element
    return None


def notice_terms(element: Element) -> list[str]:
    return _TERM.findall(element.text().lower())


def _reads_as_notice(element: Element) -> bool:
    terms = notice_terms(element)
    is_dense = text_length(element) <= BRIEF * len(terms)
    return is_dense and len(set(terms)) >= _MIN_TERMS
