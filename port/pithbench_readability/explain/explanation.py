"""Say why each block of a page is, or is not, in its article."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser

from ..dom.jstext import split, trim
from ..dom.source import has_ancestor
from ..dom.tree import Element
from ..extract.attempt import Attempt
from ..extract.trace import ORIGIN_ATTRIBUTE, Decision, Passage, Trace, passages_in
from ..extract.verdict import Prediction, Verdict
from ..options import Options, PredictorOptions, read_options
from ..predictor import predict
from ..reader import Article, make_article, read_document, search
from .paths import Paths

_OUTSIDE = Verdict("outside", "neither in the winner nor in a sibling of it")
_LOOSE_SIBLING = Verdict("outside", "loose text beside the winner; only elements can join it")
_WRAPPER = Verdict("wrapper", "loose text, lost when its wrapper gave way to its only child")


@dataclass(frozen=True)
class Try:
    """One attempt. `without` names the clean-ups that it gave up."""

    without: tuple[str, ...]
    length: int
    chosen: bool


@dataclass(frozen=True)
class Candidate:
    path: str
    score: float


@dataclass(frozen=True)
class Block:
    """`decided_at` is the path of the element that the rule acted on."""

    path: str
    text: str
    kept: bool
    rule: str
    reason: str
    decided_at: str


@dataclass(frozen=True)
class Explanation:
    """The candidates, the winner and the blocks are those of the chosen attempt, or the first."""

    article: Article | None
    prediction: Prediction
    char_threshold: int
    attempts: tuple[Try, ...]
    candidates: tuple[Candidate, ...]
    winner: Candidate
    winner_reason: str
    blocks: tuple[Block, ...]


def explain(
    html: str | bytes, url: str | None = None, content_type: str | None = None, **options: object
) -> Explanation:
    """Do what `parse` does, and report each decision."""
    settings = read_options(Options, options)
    document = read_document(html, content_type, settings)
    prediction = predict(document, PredictorOptions(repairs=settings.repairs))
    paths = Paths(document)
    unseen = list(_noscript_blocks(document, paths))
    attempts, best = search(document, url, settings, traced=True)
    shown = best or attempts[0]
    assert shown.trace is not None
    blocks = sorted([*_blocks(shown, shown.trace, paths), *unseen], key=lambda pair: pair[0])

    def candidate(element: Element) -> Candidate:
        return Candidate(_path(element, shown, paths), shown.scores[element])

    return Explanation(
        article=None if best is None else make_article(best, attempts[-1]),
        prediction=prediction,
        char_threshold=settings.char_threshold,
        attempts=tuple(Try(one.strictness.given_up, one.length, one is best) for one in attempts),
        candidates=tuple(map(candidate, shown.candidates)),
        winner=candidate(shown.winner),
        winner_reason=shown.winner_verdict.reason,
        blocks=tuple(block for _, block in blocks),
    )


def _path(element: Element, attempt: Attempt, paths: Paths) -> str:
    """An element that the port made has the path of the block that its text came from."""
    assert attempt.trace is not None
    origins = attempt.trace.origins
    if element not in origins:
        is_wrapped_body = element is attempt.winner and attempt.winner_parent is attempt.body
        owners = () if is_wrapped_body else (passage.owner for passage in passages_in(element))
        element = next(iter(owners), attempt.body)
    return paths.to(origins[element])


def _noscript_blocks(document: LexborHTMLParser, paths: Paths) -> Iterator[tuple[int, Block]]:
    for node in document.css("body noscript"):
        if (text := _one_line(node.text())) and not has_ancestor(node, "noscript"):
            origin = int(node.attrs[ORIGIN_ATTRIBUTE] or 0)
            path = paths.to(origin)
            yield origin, Block(path, text, False, "tag", "<noscript> is never kept", path)


def _blocks(attempt: Attempt, trace: Trace, paths: Paths) -> Iterator[tuple[int, Block]]:
    """Each block with its position among the source's elements."""
    in_article = {id(passage) for passage in passages_in(attempt.article)}
    position = 0
    for _, group in groupby(trace.passages, key=lambda passage: passage.block):
        runs: list[tuple[Decision, list[Passage]]] = []
        for passage in group:
            decision = _fate(passage, id(passage) in in_article, attempt) if trim(passage) else None
            if decision is not None and (not runs or runs[-1][0] != decision):
                runs.append((decision, []))
            if runs:
                runs[-1][1].append(passage)
        for decision, passages in runs:
            owner, verdict = passages[0].owner, decision.verdict
            position = max(position, trace.origins[owner])
            yield (
                position,
                Block(
                    path=_path(owner, attempt, paths),
                    text=_one_line("".join(passages)),
                    kept=decision.kept,
                    rule=verdict.rule,
                    reason=verdict.reason,
                    decided_at=_path(decision.element, attempt, paths),
                ),
            )


def _fate(passage: Passage, in_article: bool, attempt: Attempt) -> Decision:
    decision = passage.decision
    if decision is not None and decision.kept == in_article:
        return decision
    if passage.gathered:
        return Decision(passage.owner, _WRAPPER, kept=False)
    is_beside = passage.owner is attempt.winner_parent
    return Decision(passage.owner, _LOOSE_SIBLING if is_beside else _OUTSIDE, kept=False)


def _one_line(text: str) -> str:
    return " ".join(split(trim(text)))
