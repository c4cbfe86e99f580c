"""A pop-up note that only a stylesheet hides leaks into the middle of a sentence."""

from typing import Final

from ..dom.measure import text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Rejection
from ..extract.verdict import Verdict
from ._prose import FEW_WORDS, LABEL
from ._words import word_finder

_WRAPPER_TAGS: Final = frozenset({"span", "a", "abbr", "dfn", "button"})
_NOTE_WORDS: Final = (
    "tool ?tip[a-z]*|tip|popover|pop ?up|hover(?:card)?|rollover|bubble|note|definition|explanation"
)
_note_word: Final = word_finder(_NOTE_WORDS)
_note_body_word: Final = word_finder("(?:tool ?tip|popover) ?(?:text|content|body|box|inner)")

_TOOLTIP: Final = Verdict("tooltips", "a pop-up note on a term")


def _reject(element: Element, attempt: Attempt) -> Verdict | None:
    """An unmarked note shares an inline wrapper with its term, and is the longer of the two."""
    if element.attrs.get("role") == "tooltip":
        return _TOOLTIP
    wrapper = element.parent
    if wrapper is None or not _note_word(element.names):
        return None
    if (length := text_length(element)) < FEW_WORDS:
        return None
    if _note_body_word(element.names):
        return _TOOLTIP
    if wrapper.tag not in _WRAPPER_TAGS:
        return None
    term_length = text_length(wrapper) - length
    return _TOOLTIP if 1 < term_length < min(length, LABEL) else None


HOOKS = Hooks(reject=(Rejection(f"^pop|{_NOTE_WORDS}", _reject),))
