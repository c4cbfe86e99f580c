"""A question is lost because it is the button that opens its answer, which is hidden till then."""

import re
from collections import defaultdict
from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..dom.source import is_inside, nearest, outer
from ..dom.tree import HEADING_TAGS
from ..extract.attempt import Hooks
from ..metadata.claims import one_line
from ._prose import BRIEF, FEW_WORDS, MOST, NEAR
from ._words import dialog_word

_QUESTION_MARKS: Final = ("?", "？", "؟")
_SENTENCE_END: Final = re.compile(r"[^\W\d][.!](?:\s|\Z)|[。！]")
_ICONS: Final = " +−–-▼▾▸›⌄"
_HIDING: Final = ("hidden", "aria-hidden", "style")
_MAX_BUTTONS: Final = 2000


def _open_panels(document: LexborHTMLParser) -> None:
    rows: defaultdict[str, dict[str, tuple[LexborNode, LexborNode]]] = defaultdict(dict)
    for button in outer(document.tags("button")[:_MAX_BUTTONS]):
        if "aria-expanded" not in button.attrs and not _is_question(button.text()):
            continue
        label = _label(button)
        pair = _with_answer(button) if 0 < len(label) <= 2 * BRIEF else None
        # A shop's filters are panels too, but hold no sentence.
        if pair and (_is_question(label) or _SENTENCE_END.search(pair[1].text(separator=" "))):
            kind = "".join((button.attrs.get("class") or "").split()[:1])
            rows[kind].setdefault(label, pair)
    for row in rows.values():
        # One button alone, or many with one label, only says "Show more" or "Was this helpful?".
        if len(row) > 1:
            for label, (toggle, answer) in row.items():
                _open(label, toggle, answer)


def _is_question(label: str) -> bool:
    return label.rstrip().rstrip(_ICONS).endswith(_QUESTION_MARKS)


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
    return not any(map(dialog_word, names)) and not is_inside(panel, "nav")


def _open(label: str, toggle: LexborNode, answer: LexborNode) -> None:
    stated = toggle.css_first(", ".join(HEADING_TAGS - {"h1"}))
    heading = toggle.parser.create_node((stated and stated.tag) or "h3")
    heading.insert_child(label)
    toggle.replace_with(heading, move=True)
    for name in _HIDING:
        if name in answer.attrs:
            del answer.attrs[name]


HOOKS = Hooks(prepare=(_open_panels,))
