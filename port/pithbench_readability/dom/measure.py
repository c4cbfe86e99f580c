"""Text length, commas and link length, computed bottom-up and kept until the element changes."""

import re
from typing import Final

from .jstext import length, normalize, trim
from .tree import UNMEASURED, Element
from .walk import Walk

FRAGMENT_LINK_WEIGHT: Final = 0.3

_OTHER_COMMAS: Final = re.compile("[\u060c\ufe50\ufe10\ufe11\u2e41\u2e34\u2e32\uff0c]")


def text_length(element: Element) -> int:
    """The length of the text, trimmed and with each run of whitespace counted once.

    The element's other measures are valid after this call.
    """
    if element.length == UNMEASURED:
        pending = [element]
        for parent in pending:
            for child in parent.children if parent.unread is None else parent.read():
                if type(child) is Element and child.length == UNMEASURED:
                    pending.append(child)
        for parent in reversed(pending):
            _sum_children(parent)
    return element.length


def link_density(element: Element) -> float:
    """The share of the text that is in links below the element."""
    total = text_length(element)
    if not total:
        return 0.0
    return (element.link_length + element.fragment_link_length * FRAGMENT_LINK_WEIGHT) / total


def is_blank(element: Element) -> bool:
    """Whether the element held only whitespace when it was first asked about.

    Stops at the first text, so that a subtree that is then pruned is never read.
    """
    if element.blank is not None:
        return element.blank
    walk = Walk(element)
    while (node := walk.next()) is not None or walk.parents:
        if node is None:
            walk.leave().blank = True
        elif type(node) is Element and node.blank is None:
            walk.enter(node)
        elif (not node.blank) if type(node) is Element else trim(node):
            walk.parent.blank = False
            for holder in walk.parents:
                holder.blank = False
            return False
    element.blank = True
    return True


def is_fragment_link(link: Element) -> bool:
    href = link.attrs.get("href") or ""
    return href.startswith("#") and href[1:2] not in "\n\r\u2028\u2029"


def _sum_children(element: Element) -> None:
    total = links = fragment_links = commas = other_commas = 0
    space_before = space = False
    for child in element.children:
        if type(child) is not Element:
            text = trim(child)
            if not text:
                space = space or child != ""
                continue
            if "  " in text or not text.isprintable():
                text = normalize(text)
            size = len(text)
            commas += text.count(",")
            if not text.isascii():
                size = length(text)
                other_commas += len(_OTHER_COMMAS.findall(text))
            # With `ord`, compiled code makes no string for a character.
            before, after = ord(child[0]) != ord(text[0]), ord(child[-1]) != ord(text[-1])
        else:
            size, before, after = child.length, child.space_before, child.space_after
            if not size:
                space = space or after
                continue
            commas += child.commas
            other_commas += child.other_commas
            links += child.link_length
            fragment_links += child.fragment_link_length
            if child.tag == "a":
                if is_fragment_link(child):
                    fragment_links += size
                else:
                    links += size
        if total:
            total += space or before
        else:
            space_before = space or before
        total += size
        space = after
    element.length = total
    element.link_length, element.fragment_link_length = links, fragment_links
    element.commas, element.other_commas = commas, other_commas
    element.space_before, element.space_after = space_before, space
