"""A page with no article returns its navigation, where it should return nothing."""

from typing import Final

from ..dom.measure import link_density
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._evidence import STORY_TAGS, holds_headline
from ._prose import PARAGRAPH, plain_length

_MIN_LINKS: Final = 3


def _trim(attempt: Attempt) -> None:
    if not attempt.is_story or _is_brief_story(attempt):
        return
    length = plain_length(attempt.article)
    if length < PARAGRAPH and len(attempt.source.css("a[href]")) >= _MIN_LINKS:
        reason = "only {length} characters outside links, on a page of navigation"
        for part in attempt.article.elements():
            attempt.discard(part, Verdict("no-article", reason, length=length))


def _is_brief_story(attempt: Attempt) -> bool:
    """A short poem or announcement: marked as the content, under a headline, with no link."""
    return not link_density(attempt.article) and any(
        one.source is not None and one.source.tag in STORY_TAGS and holds_headline(one, attempt)
        for one in (attempt.winner, attempt.winner_parent)
    )


HOOKS = Hooks(trim=(_trim,))
