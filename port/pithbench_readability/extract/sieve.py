"""Try to find the article, with fewer clean-ups each time, until there is enough text."""

from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.measure import text_length
from ..dom.source import reparse
from ..dom.tree import Element
from .attempt import Attempt, Page, Strictness
from .clean import clean
from .prune import prune
from .score import choose_winner, initial_score, score_candidates
from .siblings import gather, select_siblings
from .trace import Trace

PAGE_ATTRIBUTES: Final = {"id": "readability-page-1", "class": "page"}

_STRICTNESS: Final = (
    Strictness(),
    Strictness(strip_unlikely=False),
    Strictness(strip_unlikely=False, weigh_names=False),
    Strictness(strip_unlikely=False, weigh_names=False, clean_conditionally=False),
)


def run_attempts(body: LexborNode, page: Page) -> list[Attempt]:
    attempts: list[Attempt] = []
    content = body
    for strictness in _STRICTNESS:
        if len(attempts) == 1 and not page.options.repairs:
            # Readability restores the body from its markup, which need not give the same tree.
            # The repairs need no such likeness, and go on asking the one document.
            content = reparse(body)
        copy = _copy_body(body, content)
        trace = Trace(copy, debug=page.options.debug) if page.traced else None
        attempt = Attempt(page, strictness, content, copy, trace)
        _find_article(attempt)
        attempts.append(attempt)
        if attempt.is_accepted:
            break
    return attempts


def best_attempt(attempts: list[Attempt]) -> Attempt | None:
    """The accepted one, or else the first of those with the most text, if it has any."""
    best = max(attempts, key=lambda attempt: (attempt.is_accepted, attempt.length))
    return best if best.length else None


def _copy_body(body: LexborNode, content: LexborNode) -> Element:
    copy = Element(body.tag or "body", body, Element("html", body.parent))
    copy.unread = content
    return copy


def _find_article(attempt: Attempt) -> None:
    hooks = attempt.page.hooks
    for begin in hooks.begin:
        begin(attempt)
    score_candidates(prune(attempt), attempt)
    chosen = choose_winner(attempt)
    winner = attempt.winner = chosen or _wrap_body(attempt)
    attempt.winner_parent = winner.parent or attempt.body
    selection = select_siblings(attempt)
    for select in hooks.select:
        selection = select(selection, attempt)
    gather(selection, attempt)
    clean(attempt)
    for trim in hooks.trim:
        trim(attempt)
    if chosen is not None or list(selection) != [winner]:
        winner = Element("div").adopt(attempt.article.children)
        attempt.article.adopt([winner])
    winner.attrs.update(PAGE_ATTRIBUTES)
    attempt.length = text_length(attempt.article)
    attempt.is_accepted = attempt.length >= attempt.page.options.char_threshold or any(
        settle(attempt) for settle in hooks.settle
    )


def _wrap_body(attempt: Attempt) -> Element:
    wrapper = Element("div").adopt(attempt.body.read())
    attempt.body.adopt([wrapper])
    attempt.scores[wrapper] = initial_score(wrapper, attempt)
    return wrapper
