"""A question is lost because it is the button that opens its answer, which is hidden till then."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.source import is_attached, is_inside, nearest, outer
from ..dom.tree import HEADING_TAGS
from ..extract.attempt import Hooks
from ..metadata.claims import one_line
from ._prose import BRIEF, FEW_WORDS, MOST, NEAR
from ._words import dialog_word, word_finder

_QUESTION_MARK: Final = re.compile("[?？؟]")
_SENTENCE_END: Final = re.compile(r"[^\W\d][.!](?:\s|\Z)|[。！]")
_ICONS: Final = " +−–-▼▾▸›⌄"
_HIDING: Final = ("hidden", "aria-hidden", "style")
_MAX_BUTTONS: Final = 2000
_faq_word: Final = word_finder("faqs?")


@dataclass(frozen=True)
class _Panel:
    label: str
    toggle: LexborNode
    answer: LexborNode
    classes: str
    is_declared: bool
    """Whether the button is a question, and names its answer or stands in a FAQ."""


def _open_panels(document: Document) -> None:
    buttons = document.css("button", "[role=button]")
    panels = [one for button in outer(buttons[:_MAX_BUTTONS]) if (one := _panel_of(button))]
    # One button alone, or many with one label, mostly says "Show more" or the like.
    questions = {one.label for one in panels if _is_question(one.label)}
    rows = Counter([classes for classes, _ in {(one.classes, one.label) for one in panels}])
    for one in panels:
        if (
            one.is_declared
            or rows[one.classes] > 1
            or (len(questions) > 1 and one.label in questions)
        ):
            _open(one.label, one.toggle, one.answer)
            document.edited()


def _panel_of(button: LexborNode) -> _Panel | None:
    attrs = button.attributes
    if "aria-expanded" not in attrs and not _QUESTION_MARK.search(button.text()):
        return None
    if is_inside(button, "nav") or (pair := _with_answer(button)) is None:
        return None
    if not 0 < len(label := _label(button)) <= 2 * BRIEF:
        return None
    toggle, answer = pair
    # A shop's filters are panels too, but hold no sentence.
    if not _is_question(label) and not _SENTENCE_END.search(answer.text(separator=" ")):
        return None
    is_declared = _is_question(label) and (
        attrs.get("aria-controls", "") == answer.id
        or any(_faq_word(one.attributes.get("class") or "") for one in nearest(answer, NEAR))
    )
    return _Panel(
        label, toggle, answer, "".join((attrs.get("class") or "").split()[:1]), is_declared
    )


def _is_question(label: str) -> bool:
    return _QUESTION_MARK.match(label[-1:]) is not None


def _label(button: LexborNode) -> str:
    copy = button.clone()
    copy.strip_tags(["style", "script", "svg"])
    return one_line(copy.text()).strip(_ICONS)


def _with_answer(button: LexborNode) -> tuple[LexborNode, LexborNode] | None:
    """The button or its wrapper, and the panel of text that follows it."""
    for toggle in (button, *nearest(button, NEAR)):
        answer = toggle.next
        while answer is not None and (answer.is_empty_text_node or answer.is_comment_node):
            answer = answer.next
        if answer is not None:
            is_alone = toggle.text(strip=True) == button.text(strip=True)
            return (toggle, answer) if is_alone and _is_answer(answer) else None
    return None


def _is_answer(panel: LexborNode) -> bool:
    if not panel.is_element_node or panel.css_first("input, select") is not None:
        return False
    size = len(panel.text(strip=True))
    linked = sum([len(link.text(strip=True)) for link in panel.css("a, button")])
    if size - linked < max(FEW_WORDS / 2, MOST * size):
        return False
    names = [f"{one.attrs.get('class')} {one.id}" for one in nearest(panel, 2 * NEAR)]
    return not any(map(dialog_word, names))


def _open(label: str, toggle: LexborNode, answer: LexborNode) -> None:
    # A button inside another went with it.
    if not is_attached(toggle):
        return
    stated = toggle.css_first(", ".join(HEADING_TAGS - {"h1"}))
    heading = toggle.parser.create_node((stated and stated.tag) or "h3")
    heading.insert_child(label)
    toggle.replace_with(heading, move=True)
    for name in _HIDING:
        if name in answer.attrs:
            del answer.attrs[name]


HOOKS = Hooks(prepare=(_open_panels,))
