"""Try to find the article, with fewer clean-ups each time, until there is enough text."""

from selectolax.lexbor import LexborNode

from .attempt import Attempt, Page, Strictness
from .clean import clean
from .measure import text_length
from .prune import prune
from .score import choose_winner, initial_score, score_candidates
from .siblings import gather
from .source import reparse
from .tree import Element
from .verdict import Verdict

_STRICTNESS = (
    Strictness(),
    Strictness(strip_unlikely=False),
    Strictness(strip_unlikely=False, weigh_names=False),
    Strictness(strip_unlikely=False, weigh_names=False, clean_conditionally=False),
)


def run_attempts(body: LexborNode, page: Page) -> list[Attempt]:
    attempts: list[Attempt] = []
    content = body
    for strictness in _STRICTNESS:
        if len(attempts) == 1:
            # Readability restores the body from its markup, which need not give the same tree.
            content = reparse(body)
        attempt = Attempt(page, strictness, _copy_body(body, content))
        _find_article(attempt)
        attempts.append(attempt)
        if is_long_enough(attempt):
            break
    return attempts


def is_long_enough(attempt: Attempt) -> bool:
    return text_length(attempt.article) >= attempt.page.options.char_threshold


def best_attempt(attempts: list[Attempt]) -> Attempt | None:
    """The first of those with the most text, if any has some."""
    best = max(attempts, key=lambda attempt: text_length(attempt.article))
    return best if best.article.length else None


def _copy_body(body: LexborNode, content: LexborNode) -> Element:
    copy = Element(body.tag or "body", body, Element("html", body.parent))
    copy.unread = content
    return copy


def _find_article(attempt: Attempt) -> None:
    score_candidates(prune(attempt), attempt)
    chosen = choose_winner(attempt)
    winner = attempt.winner = chosen or _wrap_body(attempt)
    attempt.winner_parent = winner.parent or attempt.body
    gather(winner, attempt.winner_parent, attempt)
    if chosen is None:
        attempt.note_kept(winner, Verdict("whole-body", "no part of the body stood out"))
    clean(attempt)
    if chosen is not None:
        winner = Element("div").adopt(attempt.article.children)
        attempt.article.adopt([winner])
    winner.attrs.update({"id": "readability-page-1", "class": "page"})


def _wrap_body(attempt: Attempt) -> Element:
    wrapper = Element("div").adopt(attempt.body.read())
    attempt.body.adopt([wrapper])
    attempt.scores[wrapper] = initial_score(wrapper, attempt)
    return wrapper
