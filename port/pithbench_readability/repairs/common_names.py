"""A class that wraps most of the page's prose is taken for furniture because of a word in it."""

from collections import Counter
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Reprieve
from ..extract.names import furniture_word, may_count_against, name_weight
from ..extract.verdict import Verdict
from ._evidence import holds_headline, once_per_attempt, paragraphs
from ._prose import MOST, PARAGRAPH, STORY
from ._words import names_furniture, word_finder

# These mean what they say, however much text they hold.
_telling_word: Final = word_finder(
    "comments?|comment(?:list|s[a-z]+)|replies|disqus|related|footer|gdpr|dsgvo"
)
_COMMON: Final = Verdict(
    "common-names", "kept in spite of its class or id, which wraps most of the prose"
)


def _is_suspect(name: str) -> bool:
    return name_weight(name) < 0 or furniture_word(name) is not None


@once_per_attempt
def _common_names(attempt: Attempt) -> set[str]:
    """The suspect classes and ids on the wrappers of most paragraphs."""
    lengths: Counter[str] = Counter()
    total = 0
    known: dict[int, frozenset[str]] = {}
    for paragraph, length in paragraphs(attempt):
        names = _suspect_names_above(paragraph, known)
        if not any(map(_telling_word, names)):
            total += length
            for name in names:
                lengths[name] += length
    needed = max(STORY, MOST * total)
    return {name for name, length in lengths.items() if length >= needed}


def _suspect_names_above(node: LexborNode, known: dict[int, frozenset[str]]) -> frozenset[str]:
    way = []
    ancestor = node.parent
    while ancestor is not None and ancestor.tag != "body" and ancestor.mem_id not in known:
        way.append(ancestor)
        ancestor = ancestor.parent
    names = known.get(ancestor.mem_id, frozenset()) if ancestor is not None else frozenset()
    for wrapper in reversed(way):
        own = Element("div", wrapper).names
        if may_count_against(own):
            names = names.union(filter(_is_suspect, own.split()))
        known[wrapper.mem_id] = names
    return names


def _is_common(element: Element, attempt: Attempt) -> bool:
    names = element.names.split()
    if _common_names(attempt).isdisjoint(names):
        return False
    # A sidebar can outweigh a short story. Only "widget" is also what page builders call content.
    is_furniture = any(names_furniture(name) and "widget" not in name for name in names)
    return not is_furniture or holds_headline(element, attempt)


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    if not _is_common(element, attempt):
        return None
    # A sidebar can outweigh a short story, but the story is what follows the headline.
    is_beside_story = _prose_follows_headline(attempt) and not holds_headline(element, attempt)
    return None if is_beside_story else _COMMON


@once_per_attempt
def _prose_follows_headline(attempt: Attempt) -> bool:
    paragraph = attempt.source.css_first("h1 + p + p")
    return paragraph is not None and len(paragraph.text(strip=True)) >= PARAGRAPH


HOOKS = Hooks(spare=(Reprieve("unlikely-name", _spare),), excuse=(_is_common,))
