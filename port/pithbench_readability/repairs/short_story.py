"""A short story causes retries, which bring back the furniture that the first attempt removed."""

from ..extract.attempt import Attempt, Hooks
from ._evidence import holds_headline
from ._prose import BRIEF, prose_length


def _settle(attempt: Attempt) -> bool:
    """Prose in an <article>, or next to the headline, is the story however short."""
    near = (one for one in (attempt.winner, attempt.winner_parent) if one is not attempt.body)
    is_marked = any(one.tag == "article" or holds_headline(one, attempt) for one in near)
    return (
        is_marked and attempt.strictness.strip_unlikely and prose_length(attempt.article) >= BRIEF
    )


HOOKS = Hooks(settle=(_settle,))
