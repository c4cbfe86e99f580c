"""A heading stays behind when the related stories or the form under it are removed."""

from collections.abc import Iterator
from typing import Final

from ..dom.measure import text_length
from ..dom.tree import HEADING_TAGS, Element
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ._prose import LABEL, STORY

_MAX_HEADINGS: Final = 4
_EXHIBIT_TAGS: Final = ("figure", "iframe", "video", "audio")

_ORPHAN: Final = Verdict("orphan-headings", "a heading with nothing left under it")


def _trim(attempt: Attempt) -> None:
    if text_length(attempt.article) < STORY:
        return
    orphans = list(_final_headings(attempt.article))
    # A long run of headings is a list in disguise.
    for heading in orphans if len(orphans) <= _MAX_HEADINGS else ():
        attempt.discard(heading, _ORPHAN)


def _final_headings(article: Element) -> Iterator[Element]:
    """The headings after the last other text, figure or player, from the end."""
    pending = article.children[:]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            if node.strip():
                return
        elif node.tag in _EXHIBIT_TAGS:
            return
        elif 0 < text_length(node) <= LABEL and _is_heading(node):
            yield node
        else:
            pending += node.children


def _is_heading(element: Element) -> bool:
    is_lead_in = element.tag == "p" and element.text().rstrip().endswith(":")
    return is_lead_in or element.tag in HEADING_TAGS


HOOKS = Hooks(trim=(_trim,))
