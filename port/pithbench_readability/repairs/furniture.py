"""Navigation, related stories, sign-up boxes and the like leak under names Readability lacks."""

from ..dom.measure import text_length
from ..dom.source import PHRASING_TAGS
from ..dom.tree import HEADING_TAGS, Element
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._evidence import find_all, holds_landmark, page_share
from ._prose import loose_text_beside, plain_length
from ._words import is_named_after_heading, word_finder

_MAX_LENGTH = 1500
_MAX_LABEL_LENGTH = 100
_MAX_PAGE_SHARE = 0.3
_MIN_SENTENCE_LENGTH = 20
_CODE_LEVELS = 8

_furniture_word = word_finder(
    "related|recommended|recommendations?|popular|trending|more ?(?:stories|articles|posts|news)"
    "|comments|respond|newsletter|subscribe|signup|sign up|share|sharing"
    "|advert|advertisement|ads?|promo"
    "|author (?:bio|box|info)|about author|bio|(?:post|entry|article) (?:meta|footer)"
    "|copyright|disclaimer|nav|navigation|navbar|breadcrumbs?|toc|tags"
)
_label_word = word_finder("date|dateline|timestamp|published|updated|byline|credits?")
_unseen_word = word_finder("sr only|visually ?hidden|screen reader")

_LANDMARK = Verdict("furniture", "navigation or a footer")


def _remove_landmarks(attempt: Attempt) -> None:
    """Readability scores a footer's text, and removes a footer only from inside the article."""
    for element in find_all(attempt.source.css("nav, footer, [role=contentinfo]"), attempt):
        is_attribution = element.is_within("blockquote", 1)
        if element.parent is None or is_attribution or holds_landmark(element, attempt):
            continue
        # A long one may be an unclosed tag around the story, so the later retries keep it.
        if attempt.strictness.weigh_names or plain_length(element) < _MAX_LENGTH:
            attempt.discard(element, _LANDMARK)


def _reject(element: Element, attempt: Attempt) -> Verdict | None:
    names = element.names
    word = _furniture_word(names) or _label_word(names) or _unseen_word(names)
    if not word or not attempt.strictness.strip_unlikely or holds_landmark(element, attempt):
        return None
    if text_length(element) > (_MAX_LABEL_LENGTH if _label_word(word) else _MAX_LENGTH):
        return None
    if not _unseen_word(word) and _may_be_content(element, attempt):
        return None
    return Verdict("furniture", "its class or id has the word {word!r}", word=word)


def _may_be_content(element: Element, attempt: Attempt) -> bool:
    return (
        element.tag in HEADING_TAGS
        or element.tag in ("a", "td", "th", "tr", "dt", "dd")
        or _is_inside_sentence(element)
        or is_named_after_heading(element)
        or element.is_within("pre", _CODE_LEVELS)
        or element.is_within("code")
        or (element.length > _MAX_LABEL_LENGTH and page_share(element, attempt) > _MAX_PAGE_SHARE)
    )


def _is_inside_sentence(element: Element) -> bool:
    return element.tag in PHRASING_TAGS and sum(loose_text_beside(element)) >= _MIN_SENTENCE_LENGTH


HOOKS = Hooks(begin=(_remove_landmarks,), reject=(_reject,))
