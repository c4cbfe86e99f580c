"""A promotion with a neutral class is appended because it stands beside the article."""

from typing import Final

from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Selection
from ..extract.verdict import Verdict
from ._evidence import STORY_TAGS, holds_headline
from ._words import word_finder

_lead_word: Final = word_finder("lead|lede|intro[a-z]*|standfirst|summary|abstract|dek|deck")

_OUTSIDE: Final = Verdict("promo-siblings", "a sibling outside the element that holds the story")


def _select(selection: Selection, attempt: Attempt) -> Selection:
    if not attempt.is_story:
        return selection
    kept = {}
    for element, verdict in selection.items():
        if _is_promo(element, verdict, attempt):
            attempt.note(element, _OUTSIDE, kept=False)
        else:
            kept[element] = verdict
    return kept


def _is_promo(sibling: Element, verdict: Verdict, attempt: Attempt) -> bool:
    winner = attempt.winner
    if (sibling.tag, sibling.classes) == (winner.tag, winner.classes):
        return False
    is_marked = winner.tag in STORY_TAGS
    follows = sibling.index > winner.index
    if verdict.rule == "sibling-score":
        return is_marked and follows
    if is_marked or holds_headline(winner, attempt):
        has_own_role = bool(sibling.classes) and not _lead_word(sibling.classes)
        return follows or has_own_role
    # With no headline in the winner, a plain paragraph beside it may be more of the story.
    stands_out = sibling.link_length > 0 or bool(sibling.classes)
    return follows and stands_out and not sibling.is_within("article", 1)


HOOKS = Hooks(select=(_select,))
