"""The predictor refuses list-only pages, many short paragraphs and one long paragraph."""

from selectolax.lexbor import LexborHTMLParser

from ..dom.jstext import normalize
from ..dom.source import body_of
from ..dom.tree import Element
from ..dom.visibility import declares, hiding_attribute
from ..extract.attempt import Hooks
from ..extract.names import furniture_word
from ..extract.verdict import Prediction
from ._prose import FEW_WORDS
from ._words import dialog_word

_ENOUGH_TEXT = 300

_NO_TEXT_TAGS = frozenset(
    {"a", "aside", "button", "dialog", "footer", "iframe", "nav", "noscript", "script", "select",
     "style", "svg", "textarea"}
)  # fmt: skip


def _predict(document: LexborHTMLParser) -> Prediction | None:
    """Add up running text, wherever it stands and however it is divided."""
    body = Element("body", body_of(document))
    total = 0
    pending = [body]
    while pending and total < _ENOUGH_TEXT:
        for child in pending.pop().read():
            if isinstance(child, Element):
                pending += [child] if _may_hold_text(child) else []
            elif (length := len(normalize(child))) >= FEW_WORDS:
                total += length
    body.dismantle()
    if total < _ENOUGH_TEXT:
        return None
    reason = f"at least {_ENOUGH_TEXT} characters of running text, outside links and furniture"
    return Prediction(readerable=True, score=total, reason=reason)


def _may_hold_text(element: Element) -> bool:
    return not (
        element.tag in _NO_TEXT_TAGS
        or hiding_attribute(element.attrs, element.classes)
        or declares(element.attrs.get("style") or "", "display", "none")
        or furniture_word(element.names)
        or dialog_word(element.names)
    )


HOOKS = Hooks(predict=(_predict,))
