"""A page with no article returns its navigation, where it should return nothing."""

from ..attempt import Attempt
from ..hooks import Hooks
from ..verdict import Verdict
from ._prose import plain_length

_MIN_PLAIN_LENGTH = 80
_MIN_LINKS = 3


def _trim(attempt: Attempt) -> None:
    if not attempt.is_story:
        return
    length = plain_length(attempt.article)
    if length < _MIN_PLAIN_LENGTH and len(attempt.source.css("a[href]")) >= _MIN_LINKS:
        reason = "only {length} characters outside links, on a page of navigation"
        for part in attempt.article.elements():
            attempt.discard(part, Verdict("no-article", reason, length=length))


HOOKS = Hooks(trim=(_trim,))
