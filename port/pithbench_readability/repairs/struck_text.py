"""An old price that only a style strikes out reads as the present one."""

import re
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.source import move_children, nearest, outer
from ..extract.attempt import Hooks
from ._prose import BRIEF, FAR, LABEL
from ._words import word_finder

_STRUCK: Final = re.compile(r"text-decoration(?:-line)?\s*:[^;:]*?line-through", re.IGNORECASE)
_CLASS_SELECTOR: Final = re.compile(r"\s*+(?:[a-z]*\.([\w-]+)[\s>]+)?[a-z]*\.([\w-]+)\s*")
_STRIKING_CLASSES: Final = ("strike", "strikethrough", "strike-through", "struck", "a-text-strike")
_PREFIXED: Final = re.compile("(?:tw-|u-|text-|text-decoration-)?line-through")
_old_price_word: Final = word_finder(
    "(?:old|was|compare(?: at)?|strike[a-z]*) ?price|price (?:old|was|compare|strike[a-z]*)"
)
_PRICE: Final = re.compile(r"\D{0,12}\d[\d.,\s]{0,12}\D{0,6}")
_TABLE_TAGS: Final = ("table", "thead", "tbody", "tr", "ul", "ol")
_OLD_PRICE: Final = (
    "[class*=rice]:is([class*=old i], [class*=was i], [class*=compare i], [class*=strike i])"
)


def _strike(document: Document) -> None:
    classes = _striking_classes(document)
    marked = ["[style*=line-through i]", *[f'[class~="{name}"]' for name in classes]]
    if any("rice" in names and _old_price_word(names) for names in document.values("class")):
        marked.append(_OLD_PRICE)
    nodes = {node.mem_id: node for node in document.css(*marked)}
    for node in reversed(outer(list(nodes.values()))):
        if node.tag not in ("s", "del", "strike") and _is_struck(node, classes):
            line = document.tree.create_node("s")
            move_children(node, line)
            node.insert_child(line, move=True)
            document.edited("s")


def _striking_classes(document: Document) -> dict[str, set[str]]:
    """For each, the classes inside which it strikes out. The empty one stands for anywhere."""
    classes = {name: {""} for name in _STRIKING_CLASSES}
    for names in document.values("class"):
        if "line-through" in names:
            classes |= {name: {""} for name in names.split() if _PREFIXED.fullmatch(name)}
    for around, name in _styled_classes(document):
        classes.setdefault(name, set()).add(around)
    return classes


def _styled_classes(document: Document) -> list[tuple[str, str]]:
    """What the page's own style sheets strike out: a class around it or none, and its own."""
    sheets = [text for one in document.tags("style") if "line-through" in (text := one.text())]
    found = []
    for rule in "}".join(sheets).split("}"):
        selectors, _, declarations = rule.rpartition("{")
        if "line-through" in declarations and _STRUCK.search(declarations):
            matches = map(_CLASS_SELECTOR.fullmatch, selectors.split(","))
            found += [(match[1] or "", match[2]) for match in matches if match]
    return found[:LABEL]


def _is_struck(node: LexborNode, classes: dict[str, set[str]]) -> bool:
    attrs = node.attributes
    names = attrs.get("class") or ""
    wanted = {around for name in names.split() for around in classes.get(name, ())}
    if _STRUCK.search(attrs.get("style") or "") or "" in wanted or _stands_in(node, wanted):
        return node.tag not in _TABLE_TAGS and 0 < len(node.text(strip=True)) <= BRIEF
    return bool(_old_price_word(names) and _PRICE.fullmatch(node.text(strip=True)))


def _stands_in(node: LexborNode, classes: set[str]) -> bool:
    above = nearest(node, FAR) if classes else []
    return any(classes.intersection((one.attributes.get("class") or "").split()) for one in above)


HOOKS = Hooks(prepare=(_strike,))
