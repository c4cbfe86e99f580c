"""Content is lost when it is hidden only until a dialog closes, a panel opens or a script runs."""

from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..dom.measure import text_length
from ..dom.source import body_of
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._evidence import holds_landmark, page_share
from ._prose import plain_length, reads_as_text
from ._words import dialog_word, word_finder

_MIN_PAGE_LENGTH = 250
_MIN_PAGE_SHARE = 0.5
_MIN_FALLBACK_LENGTH = 500
_MAX_SHELL_LENGTH = 1000

_panel_word = word_finder("accordion|faqs?|collapse|collapsible|answer|spoiler")
_overlay_word = word_finder("overlay|drawer|menu|nav|lightbox|print")

_HIDDEN_PAGE = Verdict("hidden-content", "hidden, but it is the page's main part")
_CLOSED_PANEL = Verdict("hidden-content", "hidden, but only as a closed panel")


def _use_noscript_fallback(document: LexborHTMLParser) -> None:
    """A page that a script draws may carry its whole text in <noscript>."""
    offered = _length(document.css("noscript p"))
    if offered < _MIN_FALLBACK_LENGTH:
        return
    if _length(body_of(document).css("p")) - offered <= _MAX_SHELL_LENGTH:
        for noscript in document.tags("noscript"):
            if _length(noscript.css("p")) >= _MIN_FALLBACK_LENGTH:
                noscript.unwrap()


def _length(paragraphs: Iterable[LexborNode]) -> int:
    return sum(len(paragraph.text()) for paragraph in paragraphs)


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    if verdict.rule != "hidden":
        return None
    if element.tag in ("html", "body"):
        return _HIDDEN_PAGE
    names, role = element.names, element.attrs.get("role") or ""
    if element.foreign or dialog_word(names) or _overlay_word(names) or "dialog" in role:
        return None
    if text_length(element) >= _MIN_PAGE_LENGTH and _is_the_page(element, verdict, attempt):
        return _HIDDEN_PAGE
    is_panel = _panel_word(names) or element.attrs.get("hidden") == "until-found"
    return _CLOSED_PANEL if is_panel and reads_as_text(element) else None


def _is_the_page(element: Element, verdict: Verdict, attempt: Attempt) -> bool:
    if plain_length(element) < _MIN_PAGE_LENGTH:
        return False
    # A script that opens a dialog hides the rest of the page from screen readers.
    if verdict.facts["cause"] == "aria-hidden" and holds_landmark(element, attempt):
        return True
    return page_share(element, attempt) > _MIN_PAGE_SHARE


HOOKS = Hooks(prepare=(_use_noscript_fallback,), spare=(_spare,))
