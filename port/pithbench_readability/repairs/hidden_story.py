"""A story that is hidden until a script runs is lost, if it is short or comments outweigh it."""

import re
from collections import Counter
from typing import Final

from ..dom.document import Document
from ..dom.measure import text_length
from ..dom.tree import Element
from ..dom.visibility import hiding_attribute, hiding_style
from ..extract.attempt import Attempt, Hooks, Reprieve
from ..extract.verdict import Verdict
from ..metadata.claims import one_line
from ._evidence import holds_headline, holds_landmark, once_per_attempt
from ._prose import FEW_WORDS, MOST, PARAGRAPH, STORY, plain_length, prose_length
from ._words import dialog_word, names_furniture, replies_word, word_finder

_layer_word: Final = word_finder("overlay|drawer|menu|nav|lightbox|print|legal|terms|privacy")
_SENTENCE_END: Final = re.compile(r"[.!?।](?!\w)|[.!?][A-Z]|[。！？]")
_MIN_SENTENCES: Final = 2
_HIDDEN_STORY: Final = Verdict("hidden-story", "hidden, but the page shows next to no other text")


def _show_template(document: Document) -> None:
    """A shell may hold its story in a <template>, for a script to copy into the page."""
    templates = document.tags("template")
    if not templates or any(len(one.text()) >= PARAGRAPH for one in document.tags("p")):
        return
    stories = [
        (template, content)
        for template in templates
        for content in template.template_fragments()[:1]
        if content.css_first("h1") is not None and "{{" not in content.text()
        if sum([len(one.text()) for one in content.css("p")]) >= STORY
    ]
    if len(stories) == 1 and len(one_line(_shown_text(document))) < STORY:
        template, content = stories[0]
        for node in content.iter(include_text=True):
            template.insert_before(node, move=True)
        document.edited(attributes=True)


def _shown_text(document: Document) -> str:
    body = document.body.clone()
    body.strip_tags(["script", "style", "nav", "footer", "noscript"])
    return body.text()


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    # Only a retry asks: the first attempt has then shown that the visible page has no story.
    if attempt.strictness.strip_unlikely:
        return None
    if element.foreign or _is_apart(element):
        return None
    if _layer_word(element.names) or text_length(element) < PARAGRAPH:
        return None
    prose, text = plain_length(element), element.text()
    # Chinese and Japanese say as much in far shorter paragraphs.
    is_prose = (prose if "。" in text else prose_length(element)) > MOST * element.length
    if not is_prose or len(_SENTENCE_END.findall(text)) < _MIN_SENTENCES:
        return None
    hidden = _hidden_alike(element, attempt)
    shown = _text_of_page(attempt) - hidden
    most = 2 if holds_landmark(element, attempt) else MOST
    return _HIDDEN_STORY if shown < most * hidden else None


def _hidden_alike(element: Element, attempt: Attempt) -> int:
    """Its text, and that of its like siblings if they may be the parts of a headline's story."""
    parent = element.parent
    # What is hidden directly in the body is mostly the page's pop-ups.
    if parent is attempt.body or not (parent and holds_headline(parent.parent or parent, attempt)):
        return plain_length(element)
    if (key := (_hidden_alike, parent)) not in attempt.memo:
        lengths = attempt.memo[key] = Counter[object]()
        for sibling in parent.elements():
            lengths[_way_of_hiding(sibling)] += plain_length(sibling)
    return max(plain_length(element), int(attempt.memo[key][_way_of_hiding(element)]))


def _way_of_hiding(element: Element) -> tuple[str, str, bool, bool]:
    attrs = element.attrs
    is_unseen = hiding_style(attrs.get("style") or "") is not None
    return element.tag, element.classes, is_unseen, hiding_attribute(attrs, element.classes) is None


def _is_apart(element: Element) -> bool:
    names, role = element.names, element.attrs.get("role") or ""
    return bool("dialog" in role or dialog_word(names) or replies_word(names)) or (
        names_furniture(names) and "hidden" not in names
    )


@once_per_attempt
def _text_of_page(attempt: Attempt) -> int:
    """Hidden or not, less that in links, comments, dialogs, sidebars and footers."""
    total = plain_length(attempt.body)
    pending = attempt.body.elements()
    for element in pending:
        is_apart = element.tag in ("aside", "footer", "nav") or (
            element.names and _is_apart(element)
        )
        if is_apart and not holds_landmark(element, attempt):
            total -= plain_length(element)
        elif element.length >= FEW_WORDS:
            pending += element.elements()
    return total


HOOKS = Hooks(prepare=(_show_template,), spare=(Reprieve("hidden", _spare),))
