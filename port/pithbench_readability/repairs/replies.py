"""Readers' replies stay, or even win, where their name also says "content" or they have none."""

import re
from typing import Final

from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Rejection
from ..extract.verdict import Verdict
from ._evidence import find_all, tagged
from ._story import follows_story
from ._words import leading_heading, replies_word
from .content_names import sign_of_content

_BOX_TAGS: Final = frozenset({"div", "section", "article", "aside", "ol", "ul", "li"})
_NOUN: Final = (
    "comments|replies|responses|kommentare|commentaires|coment[aá]rios|commenti|reacties"
    "|komentarz[ey]|комментари[иея]в?"
)
# A story may have a section called "Comments", but does not count them.
_COUNT: Final = re.compile(rf"\s*(?:\d+ (?:{_NOUN})|(?:{_NOUN}) ?[(:] ?\d+\)?)\s*", re.IGNORECASE)

_REPLIES: Final = Verdict("replies", "readers' replies, after the story")


def _remove_unnamed(attempt: Attempt) -> None:
    if not attempt.is_story:
        return
    counts = [node for node in tagged(attempt, "h2", "h3") if _COUNT.fullmatch(node.text())]
    typed = attempt.page.claims.typed
    marked = [node for node, kind in typed if kind.endswith(("/Comment", "/UserComments"))]
    boxes = [
        heading.parent
        for heading in find_all(counts, attempt)
        if heading.parent is not None and leading_heading(heading.parent) is heading
    ]
    for box in boxes + find_all(marked, attempt):
        if box.parent is not None and follows_story(box, attempt):
            attempt.discard(box, _REPLIES)


def _reject_named(element: Element, attempt: Attempt) -> Verdict | None:
    if not (attempt.is_story and element.tag in _BOX_TAGS and replies_word(element.names)):
        return None
    is_replies = follows_story(element, attempt) and not sign_of_content(element, attempt)
    return _REPLIES if is_replies else None


HOOKS = Hooks(
    begin=(_remove_unnamed,),
    reject=(Rejection("[ck]omm?ent|replies|disqus|reacties", _reject_named),),
)
