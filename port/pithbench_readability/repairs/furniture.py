"""Navigation, related stories, sign-up boxes and the like leak under names Readability lacks."""

from typing import Final

from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element
from ..extract.attempt import Attempt, Hooks, Rejection
from ..extract.verdict import Verdict
from ._evidence import find_all, holds_landmark, holds_share, tagged
from ._flow import text_beside
from ._prose import FEW_WORDS, LABEL, MAX_PROSE_LINK_DENSITY, PARAGRAPH, plain_length, prose_length
from ._words import names_furniture, word_finder
from .content_names import sign_of_content
from .structure import is_footnotes

_MAX_LENGTH: Final = 1500
_MAX_PAGE_SHARE: Final = 0.3

# "Read more" is not here: that name is as often on the folded text as on the link.
_BOXES: Final = (
    "related|recommended|recommendations?|popular|trending|more ?(?:stories|articles|posts|news)"
    "|comments|respond|newsletter|subscribe|signup|sign up|share|sharing"
    "|advert|advertisement|ads?|promo"
    "|author (?:bio|box|info)|about author|bio|(?:post|entry|article) (?:meta|footer)"
    "|copyright|disclaimer|nav|navigation|navbar|(?:bread)?crumbs?|toc|tags"
)
_LABELS: Final = "date|dateline|timestamp|published|updated|byline|credits?"
_UNSEEN: Final = "sr only|visually ?hidden|screen reader"
_edit_word: Final = word_finder("editsection")
_frame_word: Final = word_finder("footer|sidebar")
_box_word, _label_word, _unseen_word = map(word_finder, (_BOXES, _LABELS, _UNSEEN))
_CUE: Final = (
    f"{_LABELS}|related|recommend|popular|trending|more|comments|respond|newsletter|subscribe|sign"
    "|shar|advert|^ad|[^eo]ads?$|promo|author|bio|meta|footer|copyright|disclaimer|nav|crumb"
    "|sidebar|toc|tags|^sr|visually|reader|contentinfo|editsection"
)
_NEVER_BOXES: Final = HEADING_TAGS | {"a", "td", "th", "tr", "dt", "dd"}

_LANDMARK: Final = Verdict("furniture", "navigation or a footer")
_EDIT_LINK: Final = Verdict("furniture", "a wiki's link to edit a section")


def _remove_landmarks(attempt: Attempt) -> None:
    """Readability scores a footer's text, and removes a footer only from inside the article."""
    for element in find_all(tagged(attempt, "nav", "footer"), attempt):
        if element.parent is not None and _is_landmark(element, attempt):
            attempt.discard(element, _LANDMARK)


def _is_landmark(element: Element, attempt: Attempt) -> bool:
    if (
        element.is_within("blockquote", 1)
        or is_footnotes(element)
        or holds_landmark(element, attempt)
    ):
        return False
    # A long one may be an unclosed tag around the story, so the later retries keep it.
    return attempt.strictness.weigh_names or plain_length(element) < _MAX_LENGTH


def _reject(element: Element, attempt: Attempt) -> Verdict | None:
    if element.attrs.get("role") == "contentinfo":
        return _LANDMARK if _is_landmark(element, attempt) else None
    names = element.names
    if _edit_word(names) and text_length(element) <= LABEL:
        return _EDIT_LINK
    word = _box_word(names) or _label_word(names) or _unseen_word(names)
    if not attempt.strictness.strip_unlikely:
        # A retry doubts the names, but not one that says furniture and nothing else.
        word = (word or _frame_word(names)) if names_furniture(names) else None
    if not word or holds_landmark(element, attempt):
        return None
    if text_length(element) > (PARAGRAPH + FEW_WORDS if _label_word(word) else _MAX_LENGTH):
        return None
    if _may_be_content(element, word, attempt):
        return None
    return Verdict("furniture", "its class or id has the word {word!r}", word=word)


def _may_be_content(element: Element, word: str, attempt: Attempt) -> bool:
    if element.tag in _NEVER_BOXES:
        return True
    # The sections that a table of contents leads to are often named after it.
    if word == "toc" and link_density(element) < MAX_PROSE_LINK_DENSITY and prose_length(element):
        return True
    if not element.length:
        return all(text_beside(element))
    return sign_of_content(element, attempt) is not None or (
        element.length > PARAGRAPH and holds_share(element, _MAX_PAGE_SHARE, attempt)
    )


HOOKS = Hooks(
    begin=(_remove_landmarks,),
    reject=(Rejection(_CUE, _reject),),
)
