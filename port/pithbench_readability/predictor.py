"""Guess, far faster than parsing, whether a page holds an article."""

import math
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .dom.jstext import length, trim
from .dom.source import has_ancestor, parse_document
from .dom.visibility import declares, hiding_attribute
from .extract.names import furniture_word
from .extract.verdict import Prediction
from .options import PredictorOptions, read_options
from .repairs import hooks_for


def is_probably_readerable(
    html: str | bytes, content_type: str | None = None, **options: object
) -> bool:
    """Whether `parse` is likely to find an article.

    The options are `min_score`, `min_content_length`, `visibility_checker` and `repairs`.
    """
    settings = read_options(PredictorOptions, options)
    document = parse_document(html, content_type, hooks_for(settings.repairs).source)
    return predict(document, settings).readerable


def predict(document: LexborHTMLParser, options: PredictorOptions) -> Prediction:
    second_opinions = hooks_for(options.repairs).predict
    prediction = _score_passages(document, options)
    if prediction.readerable:
        return prediction
    return next(filter(None, (ask(document) for ask in second_opinions)), prediction)


def _score_passages(document: LexborHTMLParser, options: PredictorOptions) -> Prediction:
    minimum, needed = options.min_content_length, options.min_score
    score, counted, longest = 0.0, 0, 0
    for node in _passages(document):
        if not (options.visibility_checker or _is_visible)(node):
            continue
        size = length(trim(node.text()))
        if (size < minimum and size <= longest) or _is_aside(node):
            continue
        longest = max(longest, size)
        if size < minimum:
            continue
        score += math.sqrt(size - minimum)
        counted += 1
        if score > needed:
            break
    readerable = counted > 0 and score > needed
    if counted:
        outcome = "over" if readerable else "not over"
        reason = f"{outcome} {needed:g}; passages of {minimum} characters or more: {counted}"
    else:
        reason = f"no passage outside a list has {minimum} characters; the longest has {longest}"
    return Prediction(readerable, score, reason)


def _passages(document: LexborHTMLParser) -> Iterator[LexborNode]:
    yield from document.css("p, pre, article")
    parents = (line_break.parent for line_break in document.css("div > br"))
    # Keyed by address, because lexbor's nodes compare by their markup.
    yield from {parent.mem_id: parent for parent in parents if parent is not None}.values()


def _is_visible(node: LexborNode) -> bool:
    attrs = node.attributes
    hidden = hiding_attribute(attrs, attrs.get("class") or "")
    return not hidden and not declares(attrs.get("style") or "", "display", "none")


def _is_aside(node: LexborNode) -> bool:
    if furniture_word(f"{node.attrs.get('class') or ''} {node.id or ''}"):
        return True
    return node.tag == "p" and has_ancestor(node, "li")
