"""Take a part of a page whole, where its markup shows that all of it is the text."""

from dataclasses import replace

from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Kind, Selection
from ..extract.verdict import Verdict


def keep_only(region: Element, verdict: Verdict, attempt: Attempt) -> None:
    """Remove all that stands outside the region, and stop the clean-ups from judging its mix."""
    outside = Verdict(verdict.rule, "outside the text of the document")
    inner = region
    while inner is not attempt.body and (outer := inner.parent) is not None:
        attempt.note(outer, outside, kept=False)
        inner.names = ""
        for sibling in outer.elements():
            if sibling is not inner:
                attempt.discard(sibling, outside)
        inner = outer.adopt([inner])
    attempt.note(region, verdict, kept=True)
    attempt.kind, attempt.memo[keep_only] = Kind.DOCUMENT, verdict
    attempt.strictness = replace(attempt.strictness, clean_conditionally=False)


def _select(selection: Selection, attempt: Attempt) -> Selection:
    verdict = attempt.memo.get(keep_only)
    return dict.fromkeys(attempt.body.elements(), verdict) if verdict else selection


def _is_cleared(element: Element, attempt: Attempt) -> bool:
    return attempt.kind is Kind.DOCUMENT and not element.names


def _settle(attempt: Attempt) -> bool:
    return attempt.kind is Kind.DOCUMENT and attempt.length > 0


# Each repair that calls `keep_only` adds these to its own.
WHOLE = Hooks(select=(_select,), excuse=(_is_cleared,), settle=(_settle,))
