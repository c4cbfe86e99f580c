"""A short story causes retries, which bring back the furniture that the first attempt removed."""

from ..dom.measure import text_length
from ..extract.attempt import Attempt, Hooks, Selection
from ._evidence import holds_headline
from ._prose import BRIEF, MOST, prose_length


def _measure(selection: Selection, attempt: Attempt) -> Selection:
    attempt.memo[_measure] = sum(map(text_length, selection))
    return selection


def _settle(attempt: Attempt) -> bool:
    """Prose next to the headline is the story however short."""
    # What cleaning made short is no short story.
    if attempt.length < MOST * attempt.memo[_measure]:
        return False
    near = (one for one in (attempt.winner, attempt.winner_parent) if one is not attempt.body)
    is_marked = any(holds_headline(one, attempt) for one in near)
    return (
        is_marked and attempt.strictness.strip_unlikely and prose_length(attempt.article) >= BRIEF
    )


HOOKS = Hooks(select=(_measure,), settle=(_settle,))
