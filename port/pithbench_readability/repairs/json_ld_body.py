"""A page that a script draws has its story only in the `articleBody` of its JSON-LD."""

import re
from html import escape, unescape
from typing import Final

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..dom.document import Document
from ..dom.source import body_of, is_inside, parse_document
from ..extract.attempt import Hooks
from ..metadata.claims import Claims
from ..metadata.jsonld import json_ld_scripts
from ._prose import BRIEF, FEW_WORDS, MOST, PARAGRAPH

_SAMPLES: Final = 8
_TAG: Final = re.compile(r"</(?:p|div|li|h[1-6]|a)>|<br ?/?>")
_NOT_LETTERS: Final = re.compile(r"\W+")


def _insert_story(document: Document) -> None:
    # Several bodies are those of a list of stories.
    bodies = _stated_bodies(document)
    if len(bodies) != 1 or len(text := bodies.pop()) < BRIEF:
        return
    body = document.body
    shown = [one for one in body.css("p") if len(one.text()) >= PARAGRAPH and not _is_beside(one)]
    if sum([len(one.text()) for one in shown]) > MOST * len(text):
        return
    html = _as_html(text)
    letters = _letters(body_of(parse_document(f"<body>{html}")).text())
    if _is_shown(letters, document.tree):
        return
    article = document.tree.create_node("article")
    article.inner_html = html
    # The opening of the story may be on the page too.
    for paragraph in shown:
        if _letters(paragraph.text())[:FEW_WORDS] in letters:
            paragraph.decompose(recursive=False)
    _place(article, body)
    document.edited(attributes=True)


def _stated_bodies(document: Document) -> set[str]:
    texts = [
        # A script may wrap its objects in a comment or in CDATA.
        f"[{text[text.find('{') : text.rfind('}') + 1]}]"
        for script in json_ld_scripts(document, leniently=True)
        if "articleBody" in (text := script.text())
    ]
    stated = Claims(document, texts, None).stated("articleBody") if texts else []
    parts = [body if isinstance(body, list) else [body] for body in stated]
    return {"\n".join(some) for some in parts if all(isinstance(one, str) for one in some)}


def _as_html(text: str) -> str:
    text = unescape(text) if "&lt;/" in text else text
    if _TAG.search(text):
        return text
    return "".join([f"<p>{escape(unescape(line))}</p>" for line in text.splitlines() if line])


def _is_beside(paragraph: LexborNode) -> bool:
    return any(is_inside(paragraph, tag) for tag in ("aside", "footer", "nav", "noscript"))


def _is_shown(letters: str, tree: LexborHTMLParser) -> bool:
    """Whether most of some stretches, from all over the story, are in the page's own text."""
    visible = tree.clone()
    visible.strip_tags(["script", "style"])
    page = _letters(body_of(visible).text())
    starts = range(0, len(letters), len(letters) // _SAMPLES + 1)
    return sum([letters[at : at + FEW_WORDS] in page for at in starts]) >= MOST * len(starts)


def _place(article: LexborNode, body: LexborNode) -> None:
    region = body.css_first("main, [role=main]") or body
    headline = region.css_first("h1")
    if headline is not None and not is_inside(headline, "header"):
        headline.insert_after(article, move=True)
    else:
        region.insert_child(article, move=True)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).lower()


HOOKS = Hooks(prepare=(_insert_story,))
