"""First phase of an attempt: drop what cannot be the article, and list the text to score."""

from itertools import islice
from typing import Final

from ..dom.jstext import length, trim
from ..dom.limits import MAX_DEPTH, too_deep
from ..dom.measure import is_blank, text_length
from ..dom.tree import HEADING_TAGS, Element
from ..dom.visibility import hiding_attribute, hiding_style
from ..dom.walk import Walk
from ..metadata.title import repeats
from .attempt import Attempt
from .names import CUES, NOTABLE, furniture_word, suggests_byline
from .paragraphs import shape_div
from .verdict import EMPTY, Verdict

MAX_BYLINE_LENGTH: Final = 99

_SCORED_TAGS: Final = frozenset({"section", "h2", "h3", "h4", "h5", "h6", "p", "td", "pre"})
_REMOVED_IF_EMPTY: Final = HEADING_TAGS | {"div", "section", "header"}
_UNLIKELY_ROLES: Final = frozenset(
    {"menu", "menubar", "complementary", "navigation", "alert", "alertdialog", "dialog"}
)
_VISIBILITY_ATTRIBUTES: Final = frozenset({"style", "hidden", "aria-hidden", "aria-modal"})
_NOTABLE_ATTRIBUTES: Final = _VISIBILITY_ATTRIBUTES | {"role", "rel", "itemprop"}
_TITLE_TAGS: Final = ("h1", "h2")

# Unclosed headings each hold the rest of the page, and to read them all would take quadratic time.
_HUGE_HEADING: Final = 5000
_MAX_HUGE_HEADINGS: Final = 20
_MODAL: Final = Verdict("modal", "a modal dialog")
_BYLINE: Final = Verdict("byline", "taken as the byline")
_TITLE: Final = Verdict("title", "a heading that repeats the title")


def prune(attempt: Attempt) -> list[Element]:
    """Walk the body from the top. Return the elements whose text earns points."""
    if _root_is_pruned(attempt):
        # Readability then carries on with the body that it holds, unpruned and unscored.
        return []
    to_score = []
    title_seen, huge = False, 0
    hooks, strips_unlikely = attempt.page.hooks, attempt.strictness.strip_unlikely
    rejected = sum(rejection.bit for rejection in hooks.reject)
    walk = Walk(attempt.body)
    while (element := walk.next()) is not None or walk.parents:
        if element is None:
            walk.leave()
        if type(element) is not Element:
            continue
        tag, attrs, names = element.tag, element.attrs, element.names
        # Most elements have no name or attribute that any rule asks about.
        is_suspect = element.has_more_than_class() and _has_any(attrs, _NOTABLE_ATTRIBUTES)
        names = f"{names} {attrs['role']}" if is_suspect and "role" in attrs else names
        cues = CUES.find(names) if names else 0
        is_suspect = is_suspect or cues & NOTABLE != 0
        verdict = _hidden_or_byline(element, attempt) if is_suspect else None
        if tag in _TITLE_TAGS and not (verdict or title_seen) and huge < _MAX_HUGE_HEADINGS:
            title_seen = repeats(text := element.text(), attempt.page.metadata.title)
            huge += len(text) > _HUGE_HEADING
            verdict = _TITLE if title_seen else None
        if is_suspect and not verdict and strips_unlikely:
            verdict = _unlikely(element)
        if tag in _REMOVED_IF_EMPTY and not verdict and _is_empty(element):
            verdict = EMPTY
        if verdict and attempt.remove(element, verdict):
            continue
        if cues & rejected and _is_rejected(element, cues, attempt):
            continue
        if tag == "div":
            element = shape_div(element, hooks.inline)
        if element.tag in _SCORED_TAGS:
            to_score.append(element)
        if len(walk.parents) >= MAX_DEPTH:
            raise too_deep()
        walk.enter(element)
    return to_score


def _has_any(attrs: dict[str, str | None], names: frozenset[str]) -> bool:
    return any(name in names for name in attrs)


def _is_empty(element: Element) -> bool:
    """Whether it has no text, and as many child elements as it holds breaks and rules."""
    if element.blank is False or not is_blank(element):
        return False
    children, source = len(element.elements()), element.source
    if not children or source is None or not element.held_break:
        return not children
    breaks = filter(lambda node: node.tag in ("br", "hr"), source.traverse())
    return children == len(list(islice(breaks, children + 1)))


def _is_rejected(element: Element, cues: int, attempt: Attempt) -> bool:
    for rejection in attempt.page.hooks.reject:
        if cues & rejection.bit and (verdict := rejection.judge(element, attempt)):
            attempt.discard(element, verdict)
            return True
    return False


def _root_is_pruned(attempt: Attempt) -> bool:
    page, body = attempt.page, attempt.body
    for root in (*body.ancestors(), body):
        if page.pruned_root is None:
            verdict = _hidden_or_byline(root, attempt)
            if not verdict and attempt.strictness.strip_unlikely:
                verdict = _unlikely(root)
            if verdict and not attempt.is_spared(root, verdict):
                page.pruned_root = root.tag
    return page.pruned_root is not None


def _hidden_or_byline(element: Element, attempt: Attempt) -> Verdict | None:
    attrs = element.attrs
    if _has_any(attrs, _VISIBILITY_ATTRIBUTES):
        if cause := _hiding_style(element) or hiding_attribute(attrs, element.classes):
            return Verdict("hidden", "hidden by {cause}", cause=cause)
        if attrs.get("aria-modal") == "true" and attrs.get("role") == "dialog":
            return _MODAL
    page = attempt.page
    if page.byline or page.metadata.byline or not _is_byline(element):
        return None
    named = (one for one in element.descendants() if "name" in (one.attrs.get("itemprop") or ""))
    page.byline = trim(next(named, element).text())
    return _BYLINE


def _hiding_style(element: Element) -> str | None:
    style = element.attrs.get("style")
    # jsdom gives MathML elements no style.
    return hiding_style(style) if style and element.foreign != "math" else None


def _is_byline(element: Element) -> bool:
    attrs = element.attrs
    return (
        (
            suggests_byline(element.names)
            or attrs.get("rel") == "author"
            or "author" in (attrs.get("itemprop") or "")
        )
        and 0 < text_length(element) <= MAX_BYLINE_LENGTH
        and length(trim(element.text())) <= MAX_BYLINE_LENGTH
    )


def _unlikely(element: Element) -> Verdict | None:
    word = furniture_word(element.names)
    if (
        word
        and element.tag not in ("a", "body")
        and not element.is_within("table")
        and not element.is_within("code")
    ):
        return Verdict("unlikely-name", "its class or id contains {word!r}", word=word)
    if (role := element.attrs.get("role")) in _UNLIKELY_ROLES:
        return Verdict("unlikely-role", "its role is {role!r}", role=role)
    return None
