"""Third phase: move the winner, and the siblings that seem to belong with it, to the article."""

from typing import Final

from ..dom.jstext import normalize
from ..dom.measure import link_density, text_length
from ..dom.tree import Element
from ..options import Options
from .attempt import WHOLE_BODY, Attempt, Selection
from .verdict import Verdict

_MIN_SCORE: Final = 10
_WINNER_SHARE: Final = 0.2
_TAGS_LEFT_AS_THEY_ARE: Final = frozenset({"div", "article", "section", "p", "ol", "ul"})

_WINNER: Final = Verdict("winner", "inside the winner")
_GATE_OFF: Final = Verdict("siblings-off", "a sibling of the winner, and siblings are switched off")
_MEASURES: Final = "{length} characters, link density {density:.2f}"


def select_siblings(attempt: Attempt) -> Selection:
    """The winner, and those of its siblings that pass the gate."""
    selection = {}
    for element in attempt.winner_parent.elements():
        if element is attempt.winner:
            selection[element] = WHOLE_BODY if attempt.winner_verdict is WHOLE_BODY else _WINNER
            continue
        joins, verdict = _judge(element, attempt.winner, attempt)
        if joins:
            selection[element] = verdict
        else:
            attempt.note(element, verdict, kept=False)
    return selection


def gather(selection: Selection, attempt: Attempt) -> None:
    for element, verdict in selection.items():
        attempt.note(element, verdict, kept=True)
        element.replace_by("")
        if element.tag not in _TAGS_LEFT_AS_THEY_ARE:
            element.tag = "div"
    attempt.article.adopt(list(selection))
    if attempt.trace is not None:
        attempt.trace.note_gathered(attempt.article)


def _judge(sibling: Element, winner: Element, attempt: Attempt) -> tuple[bool, Verdict]:
    options = attempt.page.options
    if not options.siblings:
        return False, _GATE_OFF
    share = attempt.scores[winner] * _WINNER_SHARE
    needed = max(_MIN_SCORE, share)
    score = attempt.scores.get(sibling)
    if score is not None and winner.classes and sibling.classes == winner.classes:
        score += share
    if score is not None and score >= needed:
        reason = "appended as a sibling, score {score:.1f} of {needed:.1f} needed"
        return True, Verdict("sibling-score", reason, score=score, needed=needed)
    if sibling.tag == "p":
        return _judge_paragraph(sibling, options)
    reason = "a sibling that is no paragraph, score {score:.1f} of {needed:.1f} needed"
    return False, Verdict("sibling-score", reason, score=score or 0, needed=needed)


def _judge_paragraph(paragraph: Element, options: Options) -> tuple[bool, Verdict]:
    length, density = text_length(paragraph), link_density(paragraph)
    boundary, limit = options.sibling_min_length, options.sibling_max_link_density
    if length > boundary:
        rule, joins = "sibling-paragraph", density < limit
        detail = " under {limit:g}" if joins else " not under {limit:g}"
    elif length == boundary or not options.sibling_short_sentences:
        rule, joins, detail = "sibling-paragraph", False, "; needs over {boundary} characters"
    else:
        rule = "sibling-sentence"
        joins = density == 0 and ". " in f"{normalize(paragraph.text())} "
        detail = ", with a full stop" if joins else "; a short line needs a full stop and no link"
    reason = f"{'appended' if joins else 'refused'} as a sibling, {_MEASURES}{detail}"
    return joins, Verdict(
        rule, reason, length=length, density=density, limit=limit, boundary=boundary
    )
