"""Find the posts of a thread: like-named elements that hold much running text and little else."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import Final

from ..dom.tree import BREAKING_TAGS, Element, holders
from ..dom.visibility import hiding_attribute
from ._prose import FAR, FEW_WORDS, NEAR, PARAGRAPH, plain_length, prose_length
from ._words import dialog_word, word_finder

# Each block is charged this many characters, so that names, dates and counts weigh against.
_BLOCK_COST: Final = FEW_WORDS
_UNNAMED_DISCOUNT: Final = 0.7
_MIN_POSTS: Final = 2

_post_word: Final = word_finder(
    "post[a-z]*|message[a-z]*|comm[a-z]*|answer|reply|body|content|text|prose"
)
_post_body_word: Final = word_finder(
    "(?:comment|note|action|issue) (?:body|text|content)|markdown body"
)
_remarks_word: Final = word_finder("comments")
_SIGNATURE: Final = (
    "time, [class*=author], [class*=user], [class*=poster], [class*=avatar], [class*=date]"
)
_DIGITS: Final = re.compile(r"\d+")


@dataclass(frozen=True)
class Thread:
    posts: list[Element]
    # The elements between the headline and the first post, and what each is worth as a post.
    before: dict[Element, int]


def find_posts(body: Element, headlines: list[Element]) -> Thread | None:
    elements = _eligible(body, {*headlines, *holders(headlines)})
    worth = _worth(elements)
    groups = _group_by_name(elements)

    def merit(name: str) -> float:
        values = [worth[post] for post in groups[name]]
        # Halving the largest keeps a layout class that wraps the whole thread from winning.
        total = sum(values) - max(0, *values) / 2
        return total if _post_word(name) else total * _UNNAMED_DISCOUNT

    best = max(groups, key=merit, default=None)
    if best is None or merit(best) <= 0:
        return None
    # Remarks under the posts may be named like them.
    posts = [post for post in groups[best] if not _is_remark(post)]
    return _thread(posts if len(posts) >= _MIN_POSTS else groups[best], elements, worth)


def find_named_posts(body: Element, headlines: list[Element]) -> Thread | None:
    """Posts that are named as such, which may be too short to be known by their text."""
    elements = _eligible(body, {*headlines, *holders(headlines)})
    named = [one for one in elements if one.names and _post_body_word(one.names)]
    outer = holders(named)
    posts = [one for one in named if one not in outer]
    return _thread(posts, elements, _worth(elements)) if posts else None


def _thread(posts: list[Element], elements: list[Element], worth: dict[Element, int]) -> Thread:
    first = posts[0]
    around = set(first.ancestors())
    after_headline = dropwhile(lambda one: one.tag != "h1", elements[: elements.index(first)])
    return Thread(posts, {one: worth[one] for one in after_headline if one not in around})


def opening_post(thread: Thread) -> list[Element]:
    """Many forums mark up the question differently from the answers."""
    best = max(reversed(thread.before), key=thread.before.__getitem__, default=None)
    if best is None or thread.before[best] < PARAGRAPH:
        return []
    # With no wrapper of its own, it is all that stands beside its best paragraph.
    return (
        [one for one in thread.before if one.parent is best.parent] if best.tag == "p" else [best]
    )


def reads_as_thread(thread: Thread) -> bool:
    """Whether the posts are the page's text, rather than comments on a story or its sections."""
    told = [one for one in thread.before if one.tag == "p" and prose_length(one)]
    is_told = len(told) > 1
    if _is_in_story(thread.posts[0]) or (is_told and _is_in_story(told[0])):
        return False
    has_frames = len({one.parent for one in thread.posts}) > 1
    return has_frames or (not is_told and all(map(is_signed, thread.posts)))


def _is_remark(post: Element) -> bool:
    return any(_remarks_word(one.names) for one in islice(post.ancestors(), FAR))


def _is_in_story(element: Element) -> bool:
    above = (one.source for one in islice(element.ancestors(), NEAR) if one.tag == "article")
    return any(source is not None and source.css_first("h1") for source in above)


def is_signed(post: Element) -> bool:
    return post.source is not None and post.source.css_first(_SIGNATURE) is not None


def _eligible(body: Element, headlines: set[Element]) -> list[Element]:
    """The elements with text, in document order, less what is hidden or a dialog."""
    found = []
    pending = body.elements()[::-1]
    while pending:
        element = pending.pop()
        if (
            not hiding_attribute(element.attrs, element.classes)
            and (plain_length(element) or element in headlines)
            and not dialog_word(element.names)
        ):
            found.append(element)
            pending += element.elements()[::-1]
    return found


def _worth(elements: Sequence[Element]) -> dict[Element, int]:
    worth: dict[Element, int] = {}
    for element in reversed(elements):
        children = element.elements()
        own = plain_length(element) - sum(map(plain_length, children))
        worth[element] = own + sum(worth.get(child, 0) for child in children)
        if element.tag == "a":
            worth[element] = -min(element.length, _BLOCK_COST)
        elif element.tag in BREAKING_TAGS and not any(
            child.length and child.tag in BREAKING_TAGS for child in children
        ):
            worth[element] -= _BLOCK_COST
    return worth


def _group_by_name(elements: Sequence[Element]) -> dict[str, list[Element]]:
    """Of nested elements with one name, only the outermost counts."""
    groups: defaultdict[str, list[Element]] = defaultdict(list)
    open_names: set[str] = set()
    path: list[tuple[Element, str]] = []
    for element in elements:
        while path and path[-1][0] is not element.parent:
            open_names.discard(path.pop()[1])
        name = _name(element)
        name = "" if name in open_names or element.tag in ("p", "a") else name
        if name:
            groups[name].append(element)
            open_names.add(name)
        path.append((element, name))
    return {name: group for name, group in groups.items() if len(group) >= _MIN_POSTS}


def _name(element: Element) -> str:
    attrs = element.attrs
    names = attrs.get("itemprop") or attrs.get("data-role") or element.names
    return _DIGITS.sub("", next(iter(names.split()), ""))
