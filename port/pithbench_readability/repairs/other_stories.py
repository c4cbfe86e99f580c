"""Whole other stories that are appended below the page's own stay, or even win."""

from itertools import accumulate, dropwhile, takewhile
from string import digits
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.source import nearest
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ..metadata.title import repeats
from ._evidence import find_all, headlines, is_among, lineage, tagged
from ._prose import BRIEF, FAR, NEAR, prose_length
from ._words import word_finder

_feed_word: Final = word_finder(
    "infinite[a-z]*|endless|autoload[a-z]*|(?:next|more|appended) ?(?:item|stor|post|article)[a-z]*"
    "|(?:up|read) next"
)

_OTHER: Final = Verdict(
    "other-stories", "another story, with a headline of its own, below the page's"
)


def _remove(attempt: Attempt) -> None:
    title, own = attempt.page.metadata.title, headlines(attempt)
    headline = next((one for one in own if repeats(one.text(), title)), own[0] if own else None)
    if headline is None:
        return
    way = lineage([headline])
    article = next((one for one in nearest(headline, FAR) if one.tag == "article"), None)
    headings = own + tagged(attempt, "h2")
    boxes = list(filter(None, (_story_box(one, way, article) for one in headings)))
    for box in find_all(boxes, attempt):
        if box.parent and prose_length(box) >= BRIEF and _follows_story(box, way):
            attempt.discard(box, _OTHER)


def _story_box(heading: LexborNode, way: set[int], article: LexborNode | None) -> LexborNode | None:
    """The element that a heading opens, if that is marked as a story apart from the page's."""
    above = nearest(heading, FAR)
    apart = list(takewhile(lambda one: one.mem_id not in way, above))
    if not apart or heading.mem_id in way:
        return None
    if feed := next((one for one in apart if _feed_word(_names(one))), None):
        return feed
    # What stands inside the page's own <article> is a part of it, such as a live blog's entry.
    if article is None or any(one.mem_id == article.mem_id for one in above):
        return None
    link = heading.css_first("a[href]:not([href^='#'])")
    is_headline = heading.tag == "h1" or (link is not None and link.text() == heading.text())
    own = next((one for one in apart[: NEAR + 1] if one.tag == "article"), None)
    if own is not None and (is_headline or _first_name(own) == _first_name(article)):
        return own
    return apart[0 if apart[0].tag != "header" else min(1, len(apart) - 1)] if is_headline else None


def _first_name(node: LexborNode) -> str:
    return "".join((node.attrs.get("class") or "").split()[:1]).rstrip(digits)


def _names(node: LexborNode) -> str:
    return f"{node.attrs.get('class') or ''} {node.id or ''}"


def _follows_story(box: Element, way: set[int]) -> bool:
    """Whether the headline comes before the box, with prose between them or around it."""
    while box.parent is not None and not is_among(box.parent, way):
        box = box.parent
    earlier = box.parent.children[: box.index] if box.parent else []
    elements = (one for one in earlier if isinstance(one, Element))
    story = dropwhile(lambda one: not is_among(one, way), elements)
    return any(total >= 2 * BRIEF for total in accumulate(map(prose_length, story)))


HOOKS = Hooks(begin=(_remove,))
