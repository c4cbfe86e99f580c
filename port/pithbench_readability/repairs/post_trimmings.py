"""The posts of a thread keep their buttons, notes of edits, and copies for other screens."""

import re
from typing import Final

from ..dom.jstext import normalize
from ..dom.measure import text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Kind
from ..extract.verdict import Verdict
from ._evidence import surviving
from ._prose import BRIEF, FEW_WORDS, PARAGRAPH, plain_length
from ._words import word_finder

_trimming_word: Final = word_finder(
    "expand ?link|last ?edit|post ?edit|edit note|sig|user (?:extras|stats|banner|title)"
    "|postprofile|userinfo"
)
# Such a name is also on the text that the controls act on.
_control_word: Final = word_finder(
    "edited|profile icons|post buttons|reactions?|action ?bar|controls|toolbar|reputation|likes"
)
_EDIT_NOTE: Final = re.compile(
    r"(?:last )?edited (?:by|on|at|\d|[A-Z][a-z]+ \d)|last edited", re.IGNORECASE
)
_TRIMMING: Final = Verdict("post-trimmings", "a control, a count or a note of an edit in a post")
_COPY: Final = Verdict("post-trimmings", "a copy of text that is earlier in the thread")


def _trim(attempt: Attempt) -> None:
    if attempt.kind is not Kind.THREAD:
        return
    said: set[str] = set()
    for element in [one for one in surviving(attempt) if text_length(one)]:
        if element.parent is None or element.is_within("pre"):
            continue
        if _is_trimming(element):
            attempt.discard(element, _TRIMMING)
        elif element.tag == "p" and text_length(element) >= PARAGRAPH:
            if (text := normalize(element.text())) in said:
                attempt.discard(element, _COPY)
            said.add(text)


def _is_trimming(element: Element) -> bool:
    if text_length(element) > 2 * BRIEF:
        return False
    if _trimming_word(element.classes):
        return True
    if _control_word(element.classes) and plain_length(element) < FEW_WORDS // 2:
        return True
    is_note = element.tag == "p" and element.length <= PARAGRAPH + FEW_WORDS
    return is_note and _EDIT_NOTE.match(element.text().strip()) is not None


HOOKS = Hooks(trim=(_trim,))
