"""A story that is hidden until a script runs is lost, if it is short or comments outweigh it."""

import re
from typing import Final

from ..dom.measure import text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Reprieve
from ..extract.verdict import Verdict
from ._evidence import holds_landmark, once_per_attempt
from ._prose import FEW_WORDS, MOST, PARAGRAPH, plain_length, prose_length
from ._words import dialog_word, names_furniture, replies_word, word_finder

_layer_word: Final = word_finder("overlay|drawer|menu|nav|lightbox|print|legal|terms|privacy")
_SENTENCE_END: Final = re.compile(r"[.!?।](?!\w)|[.!?][A-Z]|[。！？]")
_MIN_SENTENCES: Final = 2
_STORY: Final = Verdict("hidden-story", "hidden, but the page shows next to no other text")


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    # Only a retry asks: the first attempt has then shown that the visible page has no story.
    if attempt.strictness.strip_unlikely:
        return None
    if element.foreign or _is_apart(element):
        return None
    if _layer_word(element.names) or text_length(element) < PARAGRAPH:
        return None
    prose, text = plain_length(element), element.text()
    # Chinese and Japanese say as much in far shorter paragraphs.
    is_prose = (prose if "。" in text else prose_length(element)) > MOST * element.length
    if not is_prose or len(_SENTENCE_END.findall(text)) < _MIN_SENTENCES:
        return None
    shown = _text_of_page(attempt) - plain_length(element)
    return _STORY if shown < prose * (2 if holds_landmark(element, attempt) else MOST) else None


def _is_apart(element: Element) -> bool:
    names, role = element.names, element.attrs.get("role") or ""
    return bool("dialog" in role or dialog_word(names) or replies_word(names)) or (
        names_furniture(names) and "hidden" not in names
    )


@once_per_attempt
def _text_of_page(attempt: Attempt) -> int:
    """Hidden or not, less that in links, comments, dialogs, sidebars and footers."""
    total = plain_length(attempt.body)
    pending = attempt.body.elements()
    for element in pending:
        is_apart = element.tag in ("aside", "footer", "nav") or (
            element.names and _is_apart(element)
        )
        if is_apart and not holds_landmark(element, attempt):
            total -= plain_length(element)
        elif element.length >= FEW_WORDS:
            pending += element.elements()
    return total


HOOKS = Hooks(spare=(Reprieve("hidden", _spare),))
