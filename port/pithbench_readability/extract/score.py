"""Second phase: text earns points for its ancestors, and the best of them wins."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import Final

from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element
from .attempt import Attempt
from .verdict import Verdict

MIN_SCORED_LENGTH: Final = 25

_CHARACTERS_PER_POINT: Final = 100
_MAX_LENGTH_POINTS: Final = 3
# The share of a paragraph's points that goes to its parent, its grandparent, and so on.
_DIVISORS: Final = [1, 2, 6, 9, 12]
_TAG_POINTS: Final = {
    "div": 5,
    **dict.fromkeys(("pre", "td", "blockquote"), 3),
    **dict.fromkeys(("address", "ol", "ul", "dl", "dd", "dt", "li", "form"), -3),
    **dict.fromkeys((*HEADING_TAGS, "th"), -5),
}
_RIVAL_SHARE: Final = 0.75
_MIN_RIVALS: Final = 3
_ANCESTOR_FLOOR_DIVISOR: Final = 3

_BEST: Final = Verdict("best", "the best candidate")
_SHARED: Final = Verdict("shared-ancestor", "holds the best candidate and three close rivals")
_BETTER: Final = Verdict(
    "better-ancestor", "scores rise again on the way up from the best candidate"
)
_WRAPPER: Final = Verdict("only-child", "holds nothing but the element chosen first")


def score_candidates(paragraphs: list[Element], attempt: Attempt) -> None:
    """Fill in the attempt's scores and its best candidates, best first."""
    scores, body = attempt.scores, attempt.body
    for paragraph in paragraphs:
        size = text_length(paragraph)
        if size < MIN_SCORED_LENGTH:
            continue
        points = 2 + paragraph.commas + paragraph.other_commas
        points += min(size // _CHARACTERS_PER_POINT, _MAX_LENGTH_POINTS)
        ancestor = paragraph.parent
        for divisor in _DIVISORS:
            if ancestor is None or ancestor is body.parent:
                break
            score = scores[ancestor] if ancestor in scores else initial_score(ancestor, attempt)
            scores[ancestor] = score + points / divisor
            ancestor = ancestor.parent
    if body in scores:
        # Readability lists an element as a candidate only when it is first scored.
        if attempt.page.body_was_scored:
            del scores[body]
        attempt.page.body_was_scored = True
    for candidate in scores:
        scores[candidate] *= 1 - link_density(candidate)
    # The sort is stable, so a tie goes to the candidate that was scored first.
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    attempt.candidates = ranked[: attempt.page.options.nb_top_candidates]


def choose_winner(attempt: Attempt) -> Element | None:
    """The best candidate or one of its ancestors; None if only the whole body will do."""
    if not attempt.candidates or attempt.candidates[0] is attempt.body:
        return None
    winner, attempt.winner_verdict = attempt.candidates[0], _BEST
    for promote, verdict in (
        (_shared_ancestor, _SHARED),
        (_better_ancestor, _BETTER),
        (_outermost_wrapper, _WRAPPER),
    ):
        if (promoted := promote(winner, attempt)) is not winner:
            winner, attempt.winner_verdict = promoted, verdict
            attempt.scores.setdefault(winner, initial_score(winner, attempt))
    return winner


def initial_score(element: Element, attempt: Attempt) -> float:
    return _TAG_POINTS.get(element.tag, 0) + attempt.weight(element)


def _below_body(element: Element, attempt: Attempt) -> Iterable[Element]:
    return takewhile(lambda ancestor: ancestor is not attempt.body, element.ancestors())


def _shared_ancestor(best: Element, attempt: Attempt) -> Element:
    """Several close rivals under one ancestor are likely to be parts of one article."""
    scores = attempt.scores
    rivals = [
        rival
        for rival in attempt.candidates[1:]
        if scores[best] and scores[rival] / scores[best] >= _RIVAL_SHARE
    ]
    held = Counter(ancestor for rival in rivals for ancestor in rival.ancestors())
    return next((one for one in _below_body(best, attempt) if held[one] >= _MIN_RIVALS), best)


def _better_ancestor(winner: Element, attempt: Attempt) -> Element:
    """Points thin out towards the root, so a rise on the way up means more text nearby."""
    last = attempt.scores[winner]
    floor = last / _ANCESTOR_FLOOR_DIVISOR
    for ancestor in _below_body(winner, attempt):
        score = attempt.scores.get(ancestor)
        if score is None:
            continue
        if score < floor:
            break
        if score > last:
            return ancestor
        last = score
    return winner


def _outermost_wrapper(winner: Element, attempt: Attempt) -> Element:
    """An only child has no siblings to offer, but its parent may."""
    for ancestor in _below_body(winner, attempt):
        if len(ancestor.elements()) != 1:
            break
        winner = ancestor
    return winner
