"""Whole other stories that are appended below the page's own stay, or even win."""

from itertools import takewhile
from string import digits
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.source import nearest
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ..metadata.title import repeats
from ._evidence import find_all, tagged
from ._prose import BRIEF, FAR, NEAR, prose_length
from ._story import follows_story, way_to_headline
from ._words import word_finder

_feed_word: Final = word_finder(
    "infinite[a-z]*|endless|autoload[a-z]*|(?:next|more|appended) ?(?:item|stor|post|article)[a-z]*"
    "|(?:up|read) next"
)

_OTHER: Final = Verdict(
    "other-stories", "another story, with a headline of its own, below the page's"
)


def _remove(attempt: Attempt) -> None:
    headline = attempt.page.claims.headline
    if headline is None:
        return
    way = way_to_headline(attempt)
    article = next((one for one in nearest(headline, FAR) if one.tag == "article"), None)
    boxes = [
        node
        for heading in tagged(attempt, "h1", "h2")
        if (node := _story_box(heading, way, article, headline)) is not None
        # Pages repeat their headline, as for print or for small screens.
        and not repeats(heading.text(), headline.text())
    ]
    for box in find_all(boxes, attempt):
        if box.parent and prose_length(box) >= BRIEF and follows_story(box, attempt):
            attempt.discard(box, _OTHER)


def _story_box(
    heading: LexborNode, way: set[int], article: LexborNode | None, headline: LexborNode
) -> LexborNode | None:
    """The element that a heading opens, if that is marked as a story apart from the page's."""
    above = nearest(heading, FAR)
    apart = list(takewhile(lambda one: one.mem_id not in way, above))
    if not apart or heading.mem_id in way:
        return None
    if feed := next((one for one in apart if _feed_word(_names(one))), None):
        return feed
    if article is None:
        # A headline with a link may be the site's name, and a section can begin with an <h1> too.
        if heading.tag != "h1" or headline.tag != "h1" or headline.css_first("a") is not None:
            return None
        return next((one for one in apart[: NEAR + 1] if _is_marked_as_story(one)), None)
    # What stands inside the page's own <article> is a part of it, such as a live blog's entry.
    if any(one.mem_id == article.mem_id for one in above):
        return None
    link = heading.css_first("a[href]:not([href^='#'])")
    is_headline = heading.tag == "h1" or (link is not None and link.text() == heading.text())
    own = next((one for one in apart[: NEAR + 1] if one.tag == "article"), None)
    if own is not None and (is_headline or _first_name(own) == _first_name(article)):
        return own
    return apart[0 if apart[0].tag != "header" else min(1, len(apart) - 1)] if is_headline else None


def _is_marked_as_story(node: LexborNode) -> bool:
    return node.tag == "article" or _first_name(node) in ("article", "entry", "post", "story")


def _first_name(node: LexborNode) -> str:
    return "".join((node.attrs.get("class") or "").split()[:1]).rstrip(digits)


def _names(node: LexborNode) -> str:
    return f"{node.attrs.get('class') or ''} {node.id or ''}"


HOOKS = Hooks(begin=(_remove,))
