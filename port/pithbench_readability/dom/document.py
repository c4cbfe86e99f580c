"""lexbor's tree with an index, so that the many searches of a page do not each walk all of it."""

import re
from functools import lru_cache
from typing import Final, final

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .source import body_of

_SELECTOR_START: Final = re.compile(
    r"""([a-z][\w-]*)?(?:\.([\w-]+)|\[(class|role|itemprop)([*~]?)="?([\w-]+))?"""
)


@final
class Document:
    """Whoever adds, removes or reorders elements must call `edited`.

    The values of an attribute are read once, so a selector may miss a class or role that an edit
    made up, unless `edited` was told.
    """

    def __init__(self, tree: LexborHTMLParser) -> None:
        self.tree = tree
        self._by_tag: dict[str, list[LexborNode]] = {}
        self._outdated: set[str] = set()
        self._values: dict[str, _Values] = {}

    @property
    def body(self) -> LexborNode:
        return body_of(self.tree)

    def edited(self, *tags: str, attributes: bool = False) -> None:
        """Elements of these tags have changed; with none, of any tag."""
        if tags:
            self._outdated.update(tags)
        else:
            self._by_tag = {}
        if attributes:
            self._values = {}

    def remove(self, elements: list[LexborNode]) -> None:
        # Inner ones go first, so that none is walked twice.
        for element in reversed(elements):
            element.decompose(recursive=False)
            self._outdated.update([node.tag or "" for node in element.traverse()])

    def tags(self, tag: str) -> list[LexborNode]:
        """The elements with a tag, in document order. The list must not be changed."""
        if not self._by_tag:
            self._by_tag, self._outdated = _group_by_tag(self.tree), set()
        if tag in self._outdated:
            self._outdated.remove(tag)
            self._by_tag[tag] = self.tree.tags(tag)
        return self._by_tag.get(tag) or []

    def values(self, attribute: str) -> set[str]:
        return self._read(attribute).distinct

    def css(self, *selectors: str, within: LexborNode | None = None) -> list[LexborNode]:
        """As lexbor's, less the selectors that start with a tag or a name that the page lacks."""
        possible = [selector for selector in selectors if self._may_match(selector)]
        if len(possible) == 1 and possible[0].isalnum():
            return self.tags(possible[0])
        return (within or self.tree).css(", ".join(possible)) if possible else []

    def _may_match(self, selector: str) -> bool:
        tag, attribute, name, is_part = _needs(selector)
        if attribute:
            values = self._read(attribute)
            if not (name in values.text if is_part else name in values.words):
                return False
        return not tag or bool(self.tags(tag))

    def _read(self, attribute: str) -> "_Values":
        if attribute not in self._values:
            values = set()
            for node in self.tree.css(f"[{attribute}]"):
                try:
                    values.add(node.attrs[attribute] or "")
                except KeyError:  # The selector also finds "xlink:role".
                    continue
            self._values[attribute] = _Values(values)
        return self._values[attribute]


@final
class _Values:
    """What one attribute holds anywhere on the page. `text` and `words` are in lower case."""

    def __init__(self, distinct: set[str]) -> None:
        self.distinct = distinct
        self.text = " ".join(distinct).lower()
        self.words = set(self.text.split())


def _group_by_tag(tree: LexborHTMLParser) -> dict[str, list[LexborNode]]:
    groups: dict[object, list[LexborNode]] = {}
    for node in tree.css("*"):
        tag_id: object = node.tag_id
        if (group := groups.get(tag_id)) is None:
            groups[tag_id] = [node]
        else:
            group.append(node)
    return {group[0].tag or "": group for group in groups.values()}


@lru_cache(256)
def _needs(selector: str) -> tuple[str, str, str, bool]:
    """The tag, the attribute, the name in it, and whether that may be a part of a word."""
    start = _SELECTOR_START.match(selector)
    tag, class_name, attribute, operator, name = start.groups("") if start else ("",) * 5
    return tag, "class" if class_name else attribute, (class_name or name).lower(), operator == "*"
