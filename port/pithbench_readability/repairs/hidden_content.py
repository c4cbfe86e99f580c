"""Content is lost when it is hidden only until a dialog closes, a panel opens or a script runs."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.measure import text_length
from ..dom.source import is_inside, outer
from ..dom.tree import HEADING_TAGS, Element
from ..extract.attempt import Attempt, Hooks, Reprieve
from ..extract.verdict import Verdict
from ._evidence import holds_landmark, holds_share, once_per_attempt, tagged
from ._flow import place_in_text
from ._prose import MOST, NEAR, STORY, plain_length, reads_as_text
from ._words import dialog_word, word_finder

_MIN_PAGE_LENGTH: Final = 250

_panel_word: Final = word_finder("accordion|faqs?|collapse|collapsible|answer|spoiler")
_tab_word: Final = word_finder("tab ?(?:pane|panel|item|content)|tabs (?:panel|content)")
_overlay_word: Final = word_finder("overlay|drawer|menu|nav|lightbox|print")

_SHORT_TEXT_TAGS: Final = HEADING_TAGS | {"p", "li", "ul", "ol"}
_SENTENCE_END: Final = re.compile("[.!?。]")
_NOT_LETTERS: Final = re.compile(r"\W+")

_VISIBLE: Final = Verdict("hidden-content", "hidden from screen readers only, and part of the text")
_HIDDEN_PAGE: Final = Verdict("hidden-content", "hidden, but it is the page's main part")
_CLOSED_PANEL: Final = Verdict("hidden-content", "hidden, but only as a closed panel")


def _use_noscript_fallback(document: Document) -> None:
    """A page that a script draws may carry its whole text in <noscript>."""
    noscripts = outer(document.tags("noscript"))
    offered = _length(one for noscript in noscripts for one in noscript.css("p"))
    if offered < STORY:
        return
    if _length(document.body.css("p")) - offered <= 2 * STORY:
        for noscript in noscripts:
            if _length(noscript.css("p")) >= STORY and noscript.css_first("form") is None:
                noscript.unwrap()
                document.edited("noscript")


def _length(paragraphs: Iterable[LexborNode]) -> int:
    return sum(len(paragraph.text()) for paragraph in paragraphs)


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    if element.tag in ("html", "body"):
        return _HIDDEN_PAGE
    names, role = element.names, element.attrs.get("role") or ""
    if element.foreign or dialog_word(names) or _overlay_word(names) or "dialog" in role:
        return None
    if text_length(element) >= _MIN_PAGE_LENGTH and _is_the_page(element, verdict, attempt):
        return _HIDDEN_PAGE
    if verdict.facts["cause"] == "aria-hidden" and _is_visible_text(element, attempt):
        return _VISIBLE
    if _tab_word(f"{names} {role}") and element.source and element.source.css_first("pre, table"):
        return _CLOSED_PANEL
    is_panel = _panel_word(names) or element.attrs.get("hidden") == "until-found"
    return _CLOSED_PANEL if is_panel and reads_as_text(element) else None


def _is_visible_text(element: Element, attempt: Attempt) -> bool:
    """aria-hidden hides nothing from the eye. It rightly marks repeats, such as pull quotes."""
    if element.tag in ("aside", "figure") or not plain_length(element):
        return False
    if not reads_as_text(element) and element.tag not in _SHORT_TEXT_TAGS:
        return False
    in_story = element.tag == "p" and element.is_within("article", NEAR)
    if not in_story and place_in_text(element) is None:
        return False
    own = Counter(_sentences(element.text()))
    source = element.source
    in_paragraph = source is not None and (
        source.css_first("p") is not None or is_inside(source, "p")
    )
    counts = _sentence_counts(attempt)
    return any(one and counts[one] <= times * in_paragraph for one, times in own.items())


@once_per_attempt
def _sentence_counts(attempt: Attempt) -> Counter[str]:
    return Counter(one for node in tagged(attempt, "p") for one in _sentences(node.text()))


def _sentences(text: str) -> list[str]:
    return [_NOT_LETTERS.sub("", one).lower() for one in _SENTENCE_END.split(text)]


def _is_the_page(element: Element, verdict: Verdict, attempt: Attempt) -> bool:
    if plain_length(element) < _MIN_PAGE_LENGTH:
        return False
    # A script that opens a dialog hides the rest of the page from screen readers.
    if verdict.facts["cause"] == "aria-hidden" and holds_landmark(element, attempt):
        return True
    return holds_share(element, MOST, attempt)


HOOKS = Hooks(prepare=(_use_noscript_fallback,), spare=(Reprieve("hidden", _spare),))
