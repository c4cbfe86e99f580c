"""Text in a declarative shadow root is lost, because it stands in a `<template>`."""

import re
from collections import defaultdict
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.survey import SourceEdit
from ..extract.attempt import Hooks

# A root and each of its slots get this attribute, with the root's position in the HTML.
_ROOT: Final = "data-pithbench-root"
_TAG: Final = re.compile(r"<(/?)(template|slot)(?=[\s/>])([^<>]*+)>", re.IGNORECASE)
_MODE: Final = re.compile(r"\sshadowroot(?:mode)?\s*=\s*[\"']?(?:open|closed)", re.IGNORECASE)


def _open_roots(html: str) -> str:
    """An <applet> ends all that is left open in it, as a <template> does, but has children."""
    parts: list[str] = []
    roots: list[str] = []  # For each open template, its attribute, or "" if it is no root.
    end = 0
    for tag in _TAG.finditer(html):
        is_template, edited = tag[2].lower() == "template", tag[0]
        if is_template and not tag[1]:
            roots.append(f'{_ROOT}="{tag.start()}"' if _MODE.search(tag[3]) else "")
            edited = f"<applet {roots[-1]}>" if roots[-1] else edited
        elif is_template and roots:
            edited = "</applet>" if roots.pop() else edited
        elif roots and not tag[1]:
            edited = f"<slot {roots[-1]}{tag[3]}>"
        parts += html[end : tag.start()], edited
        end = tag.end()
    return "".join([*parts, html[end:]])


def _fill_slots(document: Document) -> None:
    """Give each host the children that a browser shows: its root's, with its own in the slots."""
    roots = [node for node in document.tags("applet") if _ROOT in node.attrs]
    slots: defaultdict[str | None, list[LexborNode]] = defaultdict(list)
    for slot in document.tags("slot") if roots else ():
        slots[slot.attrs.get(_ROOT)].append(slot)
    for root in reversed(roots):
        assigned = _children_beside(root)
        for slot in slots[root.attrs[_ROOT]]:
            nodes = assigned.pop(slot.attrs.get("name") or "", [])
            if any(not node.is_empty_text_node for node in nodes):
                for node in nodes:
                    slot.insert_before(node, move=True)
                slot.decompose(recursive=False)
            else:
                slot.unwrap(delete_empty=True)
        for nodes in assigned.values():
            for node in nodes:
                node.decompose(recursive=False)
        root.unwrap(delete_empty=True)
        document.edited()


def _children_beside(root: LexborNode) -> dict[str, list[LexborNode]]:
    """The host's own children, by the name of the slot that each asks for."""
    assigned: dict[str, list[LexborNode]] = {}
    for node in root.parent.iter(include_text=True) if root.parent else ():
        if node.mem_id != root.mem_id:
            name = node.attrs.get("slot") if node.is_element_node else None
            assigned.setdefault(name or "", []).append(node)
    return assigned


HOOKS = Hooks(
    source=(SourceEdit(["template"], "[^<>]*shadowroot", _open_roots),), prepare=(_fill_slots,)
)
