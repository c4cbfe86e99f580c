"""Captions that credit a picture, and those of a gallery, leak into the story.

A plain caption is the author's own text, and stays.
"""

import re
from itertools import islice

from ..dom.measure import text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._evidence import surviving
from ._words import word_finder

_MAX_LENGTH = 600
_GALLERY_LEVELS = 4

_caption_word = word_finder("[a-z]*caption[a-z]*")
_gallery_word = word_finder("[a-z]*gallery[a-z]*|slideshow|slider?|carousel")
_CREDIT = re.compile(
    r"©|\b(?i:(photo(graph)?|foto|image|picture|bild|illustration)s?(:| by\b)|credit:|courtesy\b)"
    # A photographer and an agency, as in "(Jane Doe/Agency)".
    r"|\([^()/]+/[^()]+\)\s*\Z|[a-z] ?/ ?[A-Z][\w ]+\s*\Z"
)

_CREDITED = Verdict("captions", "a caption that credits a picture")
_IN_GALLERY = Verdict("captions", "a caption in a gallery")


def _reject(element: Element, attempt: Attempt) -> Verdict | None:
    if not _caption_word(element.classes) or element.tag in ("caption", "table"):
        return None
    return _judge(element)


def _remove_figcaptions(attempt: Attempt) -> None:
    for element in surviving(attempt):
        if element.tag == "figcaption" and (verdict := _judge(element)):
            attempt.discard(element, verdict)


def _judge(caption: Element) -> Verdict | None:
    source = caption.source
    if source is None or text_length(caption) > _MAX_LENGTH or source.css_first("img"):
        return None
    if _CREDIT.search(source.text()) or source.css_first("[class*=credit]"):
        return _CREDITED
    above = islice(caption.ancestors(), _GALLERY_LEVELS)
    return _IN_GALLERY if any(_gallery_word(one.classes) for one in above) else None


HOOKS = Hooks(reject=(_reject,), trim=(_remove_figcaptions,))
