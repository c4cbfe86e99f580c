"""A consent notice or a dialog beats a short story, or is appended to it."""

import re
from itertools import islice
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.measure import text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Rejection
from ..extract.verdict import Verdict
from ._evidence import (
    STORY_TAGS,
    find_all,
    holds_headline,
    holds_landmark,
    holds_share,
    matching,
    tagged,
)
from ._flow import is_among_paragraphs
from ._notices import notice_terms, prefer_the_story
from ._prose import FAR, LABEL, PARAGRAPH, plain_length
from ._story import follows_story
from ._words import DIALOG_WORDS, dialog_word, is_named_after_heading, names_furniture, word_finder

_MAX_NOTICE_LENGTH: Final = 2500
_WHOLE_PAGE_SHARE: Final = 0.9

_CONTAINER_TAGS: Final = frozenset({"div", "section", "aside", "form", "p"})
_CONTROL_TAGS: Final = ("dialog", "button")
_OTHER_CONTROLS: Final = (
    "[popover]",
    "[role=button]",
    "a:is([href='#'], :not([href], [name], [id]), [href^=javascript], [class*=accept])",
)
_ANY_CONTROL: Final = ", ".join([*_CONTROL_TAGS, *_OTHER_CONTROLS])
_POPOVER_VALUES: Final = (None, "", "auto", "manual", "hint")
_ACCEPT: Final = re.compile(
    r"(i |yes,? (i )?|alle[sn]? |tout |j['’])?"
    r"((accept|agree|allow|consent|got it|understand|ok)\b|accepte|akzeptier|zustimm|einverstanden"
    r"|acept|accett|aceit|akkoord|akceptuj|zgadzam|принять|соглас|同意|接受)\w*"
    r"(?P<rest>( (all|cookies|and|&|continue|close|tout|tod[oa]s?|tutti|все))*\W*\Z)?",
    re.IGNORECASE,
)

# Such a name can also be on a wrapper of the story or of its pictures.
_LAYER_WORDS: Final = "lightbox|off ?canvas|republish|republication"
_layer_word: Final = word_finder(_LAYER_WORDS)

_NOTICE: Final = Verdict("consent", "a dialog, or a notice with a button to accept it")


def _remove_unnamed(attempt: Attempt) -> None:
    found = tagged(attempt, *_CONTROL_TAGS) + matching(attempt, *_OTHER_CONTROLS)
    controls = [node for node in found if _pops_up(node) or _accepts(node)]
    for element in find_all(controls, attempt):
        is_dialog = element.source is not None and _pops_up(element.source)
        notice = element if is_dialog else _notice_around(element, attempt)
        if notice is not None and notice.parent and not _may_be_the_story(notice, attempt):
            attempt.discard(notice, _NOTICE)


def _pops_up(node: LexborNode) -> bool:
    # A script library has an attribute of that name too, with the text of a tip for its value.
    return node.tag == "dialog" or node.attributes.get("popover", "no") in _POPOVER_VALUES


def _accepts(node: LexborNode) -> re.Match[str] | None:
    label = node.text().strip()
    return _ACCEPT.match(label) if len(label) <= LABEL else None


def _notice_around(button: Element, attempt: Attempt) -> Element | None:
    """The nearest ancestor that has a few sentences, if it has no more and is about consent."""
    above = islice(button.ancestors(), FAR)
    notice = next((one for one in above if plain_length(one) >= PARAGRAPH), None)
    if notice is None or notice.tag not in _CONTAINER_TAGS or notice.length > _MAX_NOTICE_LENGTH:
        return None
    terms = len(set(notice_terms(notice)))
    label = _accepts(button.source) if button.source else None
    only_accepts = label is not None and label["rest"] is not None
    # A story can show such a button, so there both the label and the wording must fit.
    if _is_in_story(notice, attempt):
        return notice if only_accepts and terms > 1 and notice.tag != "p" else None
    return notice if only_accepts or terms else None


def _is_in_story(element: Element, attempt: Attempt) -> bool:
    around = (one for one in islice(element.ancestors(), FAR) if one is not attempt.body)
    return any(one.tag in STORY_TAGS for one in around) or (
        element.parent is not attempt.body
        and element.parent is not None
        and holds_headline(element.parent, attempt)
        and is_among_paragraphs(element)
    )


def _reject_named(element: Element, attempt: Attempt) -> Verdict | None:
    role = element.attrs.get("role")
    word = role if role in ("dialog", "alertdialog") else dialog_word(element.names)
    if not word and (word := _layer_word(element.names)) and not follows_story(element, attempt):
        return None
    if not word or element.tag not in _CONTAINER_TAGS or _may_be_the_story(element, attempt):
        return None
    # In a story about baking or grammar, such a word is the subject.
    if word != role and _may_be_a_subject(element) and not _asks_for_consent(element):
        return None
    return Verdict("consent", "a notice or dialog, named {word!r}", word=word)


def _may_be_a_subject(element: Element) -> bool:
    return (
        element.is_within("article", FAR)
        or is_named_after_heading(element)
        or (is_among_paragraphs(element) and len(set(notice_terms(element))) < 2)
    )


def _asks_for_consent(element: Element) -> bool:
    if element.source is None or element.source.css_first(_ANY_CONTROL) is None:
        return False
    return names_furniture(element.names) or len(set(notice_terms(element))) > 1


def _may_be_the_story(element: Element, attempt: Attempt) -> bool:
    return holds_landmark(element, attempt) or (
        text_length(element) >= PARAGRAPH and holds_share(element, _WHOLE_PAGE_SHARE, attempt)
    )


HOOKS = Hooks(
    begin=(_remove_unnamed,),
    reject=(Rejection(f"privacy|canvas|{DIALOG_WORDS}|{_LAYER_WORDS}", _reject_named),),
    select=(prefer_the_story,),
)
