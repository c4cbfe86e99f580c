"""Make paragraphs of the text that pages put straight into a <div>."""

from itertools import islice
from typing import Final

from ..dom.jstext import trim
from ..dom.markup import Markup
from ..dom.measure import is_blank, link_density
from ..dom.source import PHRASING_TAGS, TRANSPARENT_TAGS, InlineTests, is_phrasing
from ..dom.tree import BREAKING_TAGS, Element, Node

BLOCK_TAGS: Final = frozenset({"blockquote", "dl", "div", "img", "ol", "p", "pre", "table", "ul"})
_WRAPPER_MAX_LINK_DENSITY: Final = 0.25


def shape_div(div: Element, also: InlineTests) -> Element:
    """Wrap the div's loose text. Return the div, or the paragraph that takes its place."""
    _wrap_loose_text(div, also)
    only = div.only_child()
    if only and only.tag == "p" and link_density(div) < _WRAPPER_MAX_LINK_DENSITY:
        div.replace_by(only)
        return only
    if not _holds_block(div):
        div.tag = "p"
    return div


def _wrap_loose_text(div: Element, also: InlineTests) -> None:
    children: list[Node] = []
    run: list[Node] = []
    wrapped = False
    for child in div.read():
        if type(child) is not Element:
            inline = not isinstance(child, Markup) or bool(also and run)
        elif child.tag in TRANSPARENT_TAGS and child.source is not None:
            inline = is_phrasing(child.source, also if also and _may_join(child, run) else ())
        else:
            inline = child.tag in PHRASING_TAGS
            if not inline and also and _may_join(child, run) and child.source:
                inline = is_phrasing(child.source, also)
                child.tag = "span" if inline and child.tag in BREAKING_TAGS else child.tag
        if inline and (run or not _is_spacing(child)):
            run.append(child)
            continue
        if run:
            while _is_spacing(run[-1]):
                run.pop()
            children.append(Element("p").adopt(run))
            run, wrapped = [], True
        children.append(child)
    if run:
        children.append(Element("p").adopt(run))
    if run or wrapped:
        div.adopt(children)


def _may_join(element: Element, run: list[Node]) -> bool:
    """An icon begins no paragraph: an empty one beside a heading would make clutter of both."""
    return bool(run) or (element.tag not in BREAKING_TAGS and not is_blank(element))


def _is_spacing(node: Node) -> bool:
    return not trim(node) if type(node) is not Element else node.tag == "br"


def _holds_block(div: Element) -> bool:
    for child in div.children:
        if type(child) is Element and child.tag in BLOCK_TAGS:
            return True
    # Pruning has not yet gone below the div, so lexbor's tree still tells what is there.
    below = () if div.source is None else islice(div.source.traverse(), 1, None)
    return any(node.tag in BLOCK_TAGS for node in below)
