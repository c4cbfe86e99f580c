"""Captions that credit a picture, and those of a gallery, leak into the story.

A plain caption is the author's own text, and stays.
"""

import re
from itertools import islice
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.measure import text_length
from ..dom.tree import BREAKING_TAGS, Element
from ..extract.attempt import Attempt, Hooks, Rejection
from ..extract.verdict import Verdict
from ..metadata.claims import one_line
from ._evidence import holds_share, surviving
from ._prose import MOST, NEAR, STORY
from ._words import word_finder

_caption_word: Final = word_finder("[a-z]*caption[a-z]*")
_picture_word: Final = word_finder("image|img|photo|picture|figure")
_gallery_word: Final = word_finder("[a-z]*gallery[a-z]*|slideshow|slider?|carousel")

_NAME: Final = r"(?!(?:The|An?|Der|Die|Das) \w+ [a-z])[A-ZÀ-Þ]"
_AGENCY: Final = (
    r"(?:AP|AFP|EPA|PA|AAP|dpa|Getty|Reuters|REUTERS|Bloomberg|Shutterstock|Unsplash|Pixabay|Pexels"
    r"|Flickr|Alamy|iStock\w*|Adobe Stock|[Ii]mago|Wikimedia|Keystone|NASA|Agency|Staff|Images"
    r"|Press|News|Times|Post|Tribune|Herald|TODAY)\b"
)
# In "the NASA/ESA telescope" the sentence goes on.
_NO_SENTENCE: Final = r"(?!(?: ?[A-Z]\w*+){0,4} (?!(?:via|for|files?|photo|pool)\b)[a-z])"
_CREDIT: Final = re.compile(
    r"©|\b(?i:(?:photo|image|picture) (?:credit|courtesy)|courtesy of\b|fotos?:|file photo)"
    rf"|\b(?i:(?:photo(?:graph)?|image|picture|bild|illustration)s?(?::| by)"
    rf"|credit:|courtesy:?) ?{_NAME}"
    # A slash is also in "m/s" and "North/South", so it takes an agency beside it.
    rf"|(?:(?:/ ?|\bvia )(?:[A-Z]\w* ){{0,3}}{_AGENCY}|\b{_AGENCY}(?: Photo)? ?/){_NO_SENTENCE}"
)
# An element may start inside a word, and a credit may follow its caption with no space between.
_SEAM_OF_WORDS: Final = re.compile(r"\0(?=[A-ZÀ-Þ][a-z])|(?<=[a-z])\0(?=[A-ZÀ-Þ])")

_SEAMS: Final = re.compile("\0+")
_CREDITED: Final = Verdict("captions", "a caption that credits a picture")
_IN_GALLERY: Final = Verdict("captions", "a caption in a gallery")


def _reject(element: Element, attempt: Attempt) -> Verdict | None:
    if not _caption_word(element.classes) or element.tag in ("caption", "table"):
        return None
    return _judge(element, attempt)


def _remove_unnamed(attempt: Attempt) -> None:
    for element in surviving(attempt):
        if _is_caption(element) and (verdict := _judge(element, attempt)):
            attempt.discard(element, verdict)


def _is_caption(element: Element) -> bool:
    """Whether it is a <figcaption>, or the only text of a box that is named as a picture."""
    box = element.parent
    if element.tag != "p" or box is None or box.source is None or not _picture_word(box.classes):
        return element.tag == "figcaption"
    return text_length(box) == text_length(element) and box.source.css_first("img") is not None


def _judge(caption: Element, attempt: Attempt) -> Verdict | None:
    source = caption.source
    if source is None or text_length(caption) > STORY or source.css_first("img"):
        return None
    credits = (one for one in source.css("[class*=credit]") if one.mem_id != source.mem_id)
    if _CREDIT.search(_wording(source)) or any(one.text().strip() for one in credits):
        return _CREDITED
    galleries = list(filter(_is_gallery, islice(caption.ancestors(), NEAR + 1)))
    # In a slideshow that is the story, the captions are its text.
    return _IN_GALLERY if galleries and not _is_the_story(galleries[-1], attempt) else None


def _wording(caption: LexborNode) -> str:
    """Its text, with a space at each line break and at each edge of a block."""
    parts = []
    pending: list[LexborNode | str] = [caption]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node.is_element_node:
            edge = " " if node.tag in BREAKING_TAGS else "\0"
            pending += [edge, *list(node.iter(include_text=True))[::-1], edge]
        else:
            parts.append(node.text_content or "")
    text = _SEAM_OF_WORDS.sub(" ", _SEAMS.sub("\0", "".join(parts)))
    return one_line(text.replace("\0", ""))


def _is_the_story(gallery: Element, attempt: Attempt) -> bool:
    if gallery not in attempt.memo:
        attempt.memo[gallery] = holds_share(gallery, MOST / 2, attempt)
    return bool(attempt.memo[gallery])


def _is_gallery(element: Element) -> bool:
    """A figure with one picture is none, whatever its name."""
    word = _gallery_word(element.classes)
    if word is None or element.source is None:
        return False
    pictures = filter(lambda node: node.tag == "img", element.source.traverse())
    return element.tag != "figure" or len(list(islice(pictures, 2))) > 1


HOOKS = Hooks(reject=(Rejection("caption", _reject),), trim=(_remove_unnamed,))
