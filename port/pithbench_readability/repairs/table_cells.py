"""A table of `<div>`s loses its rows, and ticks that are icons leave their cells empty."""

import re
from itertools import islice
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.measure import text_length
from ..dom.source import move_children, rename
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Reprieve
from ..extract.verdict import Verdict
from ..metadata.claims import one_line
from ._flow import is_among_paragraphs
from ._prose import FAR, FEW_WORDS, LABEL, NEAR, STORY, plain_length
from ._words import spaced_words

_TABLE_ROLES: Final = ("table", "grid", "treegrid")
_CELL_TAGS: Final = {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_ANY_TABLE: Final = re.compile(rb"role=[\"']?row\b", re.IGNORECASE)
_CONTROL_TAGS: Final = frozenset({"a", "button", "input", "select", "table"})
_MAX_ICON_NODES: Final = 30
_ICON_NAMES: Final = ("class", "data-icon", "href", "xlink:href")
_TICK: Final = re.compile(" (?:check|checkmark|tick|yes) ")
_CROSS: Final = re.compile(" (?:times|xmark|cross|x|close|no) ")
_ANSWER: Final = re.compile(
    r"(?:not? |un)?(?:yes|no|included|available|supported|offered|check(?: ?mark)?|tick|cross"
    r"|ja|nein|oui|non|s[ií]|да|нет|[✓✔✅✗✘❌])\W*",
    re.IGNORECASE,
)
_IN_CELL: Final = Verdict("table-cells", "links in a cell of a small table among paragraphs")


def _prepare(document: Document) -> None:
    boxes = document.css(*[f"[role={role} i]" for role in _TABLE_ROLES])
    if boxes and _ANY_TABLE.search(document.tree.raw_html):
        for node in reversed(boxes):
            if node.tag != "table":
                _rebuild(node)
        document.edited()
    for cell in document.tags("td"):
        if words := _icon_in(cell):
            move_children(cell, cell.parser.create_node("div"))
            cell.insert_child(words)
            document.edited()


def _rebuild(box: LexborNode) -> None:
    rows = [_with_role(row, tuple(_CELL_TAGS)) for row in _with_role(box, ("row",))]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return
    create = box.parser.create_node
    table, section = create("table"), create("tbody")
    for cells in rows:
        row = create("tr")
        for old in cells:
            cell = create(_CELL_TAGS[_role(old)])
            for span in ("colspan", "rowspan"):
                if value := old.attrs.get(f"aria-{span}"):
                    cell.attrs[span] = value
            move_children(old, cell)
            row.insert_child(cell, move=True)
        section.insert_child(row, move=True)
    table.insert_child(section, move=True)
    # Readability takes a table with a summary for one of data.
    table.attrs["summary"] = box.attrs.get("aria-label") or "table"
    box.insert_after(table, move=True)
    # What is left, such as a caption, stays above the table.
    del rename(box, "div").attrs["role"]


def _with_role(box: LexborNode, roles: tuple[str, ...]) -> list[LexborNode]:
    """The outermost elements with one of the roles, less those of other tables in the box."""
    found = []
    pending = list(box.iter())[::-1]
    while pending:
        node = pending.pop()
        role = _role(node)
        if role in roles:
            found.append(node)
        elif role not in _TABLE_ROLES and node.tag != "table":
            pending += list(node.iter())[::-1]
    return found


def _role(node: LexborNode) -> str:
    return (node.attributes.get("role") or "").lower()


def _icon_in(cell: LexborNode) -> str:
    """The words for an icon that is all that a cell holds."""
    first = cell.first_child
    if first is None or (first.is_text_node and not first.is_empty_text_node):
        return ""
    nodes: list[LexborNode] = []
    for node in cell.traverse(include_text=True):
        if len(nodes) > _MAX_ICON_NODES or node.tag in _CONTROL_TAGS:
            return ""
        if node.is_element_node:
            nodes.append(node)
        elif node.is_text_node and not node.is_empty_text_node and not _is_label(nodes[-1]):
            return ""
    return _stated(nodes[1:]) or _drawn(nodes[1:])


def _is_label(node: LexborNode) -> bool:
    classes = node.attrs.get("class") or ""
    return node.tag == "title" or "sr-only" in classes or "visually-hidden" in classes


def _stated(nodes: list[LexborNode]) -> str:
    for node in nodes:
        attrs = node.attributes
        label = node.text() if _is_label(node) else attrs.get("aria-label") or attrs.get("title")
        label = one_line(attrs.get("alt") or label or "")
        # A photograph or a flag stays a picture.
        if node.tag == "img":
            return label if len(label) <= FEW_WORDS and _ANSWER.fullmatch(label) else ""
        if 0 < len(label) <= LABEL:
            return label
    return ""


def _drawn(nodes: list[LexborNode]) -> str:
    """The sign that an icon's class names."""
    for node in nodes:
        attrs = node.attributes
        names = " ".join([attrs.get(name) or "" for name in _ICON_NAMES]).replace("#", " ")
        if node.tag in ("svg", "use", "i") or "icon" in names or "data-icon" in attrs:
            words = "".join(map(spaced_words, names.split()))
            if sign := "✓" if _TICK.search(words) else "✗" if _CROSS.search(words) else "":
                return sign
    return ""


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    """Readability takes a small table without headers for layout, and cleans out its cells."""
    if not element.is_within("td", NEAR):
        return None
    table = next((one for one in islice(element.ancestors(), FAR) if one.tag == "table"), None)
    if table is None:
        return None
    if (key := (_spare, table)) not in attempt.memo:
        attempt.memo[key] = _is_small_grid(table) and is_among_paragraphs(table)
    return _IN_CELL if attempt.memo[key] else None


def _is_small_grid(table: Element) -> bool:
    """Whether it has several rows, each a label that is no link, and then more."""
    if text_length(table) > STORY:
        return False
    rows = [one.elements() for one in table.descendants() if one.tag == "tr"]
    return len(rows) > 1 and all(len(row) > 1 and plain_length(row[0]) for row in rows)


HOOKS = Hooks(prepare=(_prepare,), spare=(Reprieve("link-density short-link", _spare),))
