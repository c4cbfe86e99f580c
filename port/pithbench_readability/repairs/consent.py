"""A consent notice or a dialog beats a short story, or is appended to it."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from ..dom.measure import text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._evidence import find_all, holds_landmark, page_share
from ._notices import prefer_the_story
from ._prose import plain_length
from ._words import dialog_word, is_named_after_heading

_MAX_LABEL_LENGTH = 40
_MAX_LEVELS_ABOVE_BUTTON = 6
_MIN_NOTICE_LENGTH = 100
_MAX_NOTICE_LENGTH = 2500
_WHOLE_PAGE_SHARE = 0.9
_ARTICLE_LEVELS = 8

_CONTAINER_TAGS = frozenset({"div", "section", "aside", "form", "p"})
_CONTROLS = (
    "dialog, button, [role=button], input[type=submit], input[type=button], a[href='#'], "
    "a:not([href]), a[href^=javascript], a[class*=accept]"
)
_ACCEPT = re.compile(
    r"(i |yes,? (i )?|alle[sn]? |tout |j['’])?"
    r"(accept|agree|allow|consent|got it|understand|ok\b|akzeptier|zustimm|einverstanden|acept"
    r"|accett|aceit|akkoord|akceptuj|zgadzam|принять|соглас|同意|接受)",
    re.IGNORECASE,
)

_NOTICE = Verdict("consent", "a dialog, or a notice with a button to accept it")


def _remove_unnamed(attempt: Attempt) -> None:
    controls = list(filter(_is_dialog_or_accepts, attempt.source.css(_CONTROLS)))
    for element in find_all(controls, attempt):
        notice = element if element.tag == "dialog" else _notice_around(element)
        if notice is not None and notice.parent and not _may_be_the_story(notice, attempt):
            attempt.discard(notice, _NOTICE)


def _is_dialog_or_accepts(node: LexborNode) -> bool:
    if node.tag == "dialog":
        return True
    label = (node.attrs.get("value") or "") if node.tag == "input" else node.text(strip=True)
    return len(label) <= _MAX_LABEL_LENGTH and _ACCEPT.match(label) is not None


def _notice_around(button: Element) -> Element | None:
    """The nearest ancestor that has a few sentences, and no more."""
    for ancestor in islice(button.ancestors(), _MAX_LEVELS_ABOVE_BUTTON):
        if plain_length(ancestor) >= _MIN_NOTICE_LENGTH:
            fits = ancestor.tag in _CONTAINER_TAGS and ancestor.length <= _MAX_NOTICE_LENGTH
            return ancestor if fits else None
    return None


def _reject_named(element: Element, attempt: Attempt) -> Verdict | None:
    role = element.attrs.get("role")
    word = role if role in ("dialog", "alertdialog") else dialog_word(element.names)
    if not word or element.tag not in _CONTAINER_TAGS or _may_be_the_story(element, attempt):
        return None
    # In a story about baking or grammar, such a word is the subject.
    if word != role and element.is_within("article", _ARTICLE_LEVELS) and not _has_button(element):
        return None
    if is_named_after_heading(element) and not _has_button(element):
        return None
    return Verdict("consent", "a notice or dialog, named {word!r}", word=word)


def _has_button(element: Element) -> bool:
    return element.source is not None and element.source.css_first(_CONTROLS) is not None


def _may_be_the_story(element: Element, attempt: Attempt) -> bool:
    return holds_landmark(element, attempt) or (
        text_length(element) >= _MIN_NOTICE_LENGTH
        and page_share(element, attempt) > _WHOLE_PAGE_SHARE
    )


HOOKS = Hooks(begin=(_remove_unnamed,), reject=(_reject_named,), select=(prefer_the_story,))
