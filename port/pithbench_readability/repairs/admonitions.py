"""A note, tip or warning is removed for its link, its short title, its tag or a name in it."""

import re
from itertools import islice
from typing import Final

from ..dom.measure import link_density, text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Reprieve
from ..extract.names import CUES
from ..extract.verdict import Verdict
from ._flow import is_among_paragraphs
from ._prose import NEAR, STORY
from ._words import intruder_word, word_finder

_SURE_WORDS: Final = "admonition[a-z]*|notecard|custom block|markdown alert|starlight aside"
_sure_word: Final = word_finder(_SURE_WORDS)
_KINDS: Final = "note|tip|hint|warning|caution|danger|important|attention"
_kind_word: Final = word_finder(f"{_KINDS}|(?:callout|alert) info")
_note_word: Final = word_finder(f"{_SURE_WORDS}|{_KINDS}|callout|alert")
_LABEL: Final = re.compile(rf"\W*+(?:{_KINDS}|info)", re.IGNORECASE)
_MAY_BE_NOTE: Final = CUES.add(f"{_KINDS}|admonition|custom|starlight|callout|alert")
_KIND_ATTRIBUTES: Final = (
    "role", "type", "data-type", "data-kind", "data-variant", "data-callout", "data-callout-type",
)  # fmt: skip
_BOX_TAGS: Final = frozenset({"div", "aside", "section", "details", "blockquote", "table"})
_RULES: Final = (
    "link-density short-link no-content many-images unlikely-name unlikely-role negative-name tag"
)
_ONLY_A_LINK: Final = 0.85
_NOTE: Final = Verdict("admonitions", "a note, tip or warning in the text")


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    if verdict.rule == "tag" and element.tag != "aside":
        return None
    box = _box_around(element)
    if box is None:
        return None
    names = " ".join([box.classes, *[box.attrs.get(name) or "" for name in _KIND_ATTRIBUTES]])
    if (key := (_spare, box)) not in attempt.memo:
        attempt.memo[key] = _is_note(box, names)
    has_words = _sure_word(names) or link_density(element) < _ONLY_A_LINK
    return _NOTE if attempt.memo[key] and text_length(element) and has_words else None


def _box_around(element: Element) -> Element | None:
    """The outermost near element that is named as a note, unless furniture stands between."""
    way = [element, *islice(element.ancestors(), NEAR)]
    for at in range(len(way) - 1, -1, -1):
        box = way[at]
        if CUES.find(box.classes) & _MAY_BE_NOTE or box.attrs.get("role") == "note":
            is_named = box.tag in _BOX_TAGS and (_note_word(box.classes) or "role" in box.attrs)
            if is_named and not any(map(_is_furniture, way[: at + 1])):
                return box
    return None


def _is_furniture(element: Element) -> bool:
    """Design systems also call a note a banner, and then say of which kind."""
    names = element.names
    return bool(intruder_word(names.replace("banner", "") if _kind_word(names) else names))


def _is_note(box: Element, names: str) -> bool:
    """Sites also use "callout" and "alert" for promotions, so those need a kind or a label."""
    if box.source is None or box.source.css_first("form, input") is not None:
        return False
    if _sure_word(names):
        return True
    if text_length(box) > 4 * STORY or not (_kind_word(names) or _LABEL.match(box.text())):
        return False
    return link_density(box) < _ONLY_A_LINK and is_among_paragraphs(box)


HOOKS = Hooks(spare=(Reprieve(_RULES, _spare),))
