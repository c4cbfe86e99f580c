"""List items: their own words, and their depth."""

from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborNode

from pithbench.score.structure.links import Address
from pithbench.score.structure.scope import Scope
from pithbench.score.structure.units import Unit
from pithbench.score.structure.wording import worded

# A footnote or a definition may be written as a list item, but need not be.
ITEMS = "li, .footnote-definition, dt, dd"
_FRAMES = "li:has(h1, h2, h3, h4, h5, h6, article)"


def read_items(
    body: LexborNode, items: Sequence[LexborNode], address: Address, scope: Scope
) -> Iterator[tuple[LexborNode, Unit]]:
    """An item that is no content, or frames it as a forum's post does, need not add depth."""
    frames = {item.mem_id for item in body.css(_FRAMES)}
    linking = {item.mem_id for item in body.css('li:has(a[href*="#"])')}
    owners = _Owners()
    item_owners = [owners.of(item.parent) for item in items]
    first_sub_lists: dict[int | None, LexborNode] = {}
    sub_lists = [(owners.of(inner), inner) for inner in body.css("li :is(ul, ol)")]
    for owner, inner in sub_lists:
        first_sub_lists.setdefault(owner, inner)
        body.insert_child(inner, move=True)

    below: dict[int | None, tuple[int, int]] = {}  # By item: the depths of its sub-items.
    for item, owner in zip(items, item_owners, strict=True):
        identity = item.mem_id
        text, letters = worded(item)
        standing = scope.standing(item, "list", text, first_sub_lists.get(identity))
        is_content = standing == "content" and identity not in frames and item.tag == "li"
        depth, nominal = below.get(owner, (1, 1))
        below[identity] = (depth + is_content, nominal + 1)
        if standing and letters:
            depths = [depth] if depth == nominal else [depth, nominal]
            keys = tuple([(reading, at) for at in depths for reading in letters])
            asked = is_content and not (identity in linking and _is_signpost(item, text, address))
            yield item, Unit("list", text, keys, not asked, f"depth {depth}")


def _is_signpost(item: LexborNode, text: str, address: Address) -> bool:
    """An entry of a table of contents is only a link to a place on the page."""
    link = item.css_first('a[href*="#"]')
    if link is None or address.target(link.attrs.sget("href")):
        return False
    return len(worded(link)[0]) >= len(text.lstrip("0123456789. "))


class _Owners:
    """Finds the item that an element stands in, passing no element twice."""

    def __init__(self) -> None:
        self._known: dict[int, int | None] = {}

    def of(self, node: LexborNode | None) -> int | None:
        passed, owner = [], None
        while node is not None:
            if node.mem_id in self._known or node.tag == "li":
                owner = self._known.get(node.mem_id, node.mem_id)
                break
            passed.append(node.mem_id)
            node = _item_before(node) or node.parent
        self._known.update(dict.fromkeys(passed, owner))
        return owner


def _item_before(node: LexborNode) -> LexborNode | None:
    """A list set straight into a list, which is invalid but common, belongs to the item before."""
    if node.tag not in ("ul", "ol") or node.parent is None or node.parent.tag not in ("ul", "ol"):
        return None
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before
