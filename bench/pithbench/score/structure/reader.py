"""Find the units in a tree, be it a page's or that of some Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from selectolax.lexbor import LexborNode

from pithbench.score.structure import tables
from pithbench.score.structure.code import code_unit, is_gutter
from pithbench.score.structure.formulas import formula_elements, formula_unit, formulas_in
from pithbench.score.structure.links import Address
from pithbench.score.structure.units import Structure, Unit
from pithbench.score.structure.wording import mark_extras, mark_formula, worded

HEADINGS = "h1, h2, h3, h4, h5, h6"

Standing = Literal["content", "doubtful"] | None


class Scope:
    """Which elements of a tree count. In Markdown all do; a page has its own kind of scope."""

    def covers(self, node: LexborNode) -> bool:
        """A quick test, before the element is read."""
        return True

    def standing(self, node: LexborNode, unit: Unit) -> Standing:
        return "content"

    def is_layout(self, table: LexborNode) -> bool:
        first = table.css_first("td")
        return first is not None and is_gutter(first)

    def is_doubtful(self, table: LexborNode, rows: Sequence[tables.Row]) -> bool:
        return False

    def prose(self, body: LexborNode) -> Iterable[str]:
        """Text that may hold formulas which no element marks."""
        for node in body.css("code, .math"):
            node.decompose()
        return [body.text()]


def read_structure(body: LexborNode, address: Address, scope: Scope) -> Structure:
    """This takes the tree apart. Units come kind by kind, each kind in the order of the text."""
    reader = _Reader(body, address, scope)
    reader.formulas()
    mark_extras(body)
    reader.code()
    reader.tables()
    reader.headings()
    reader.links()
    reader.lists()
    for text in scope.prose(body):
        reader.found.units += map(formula_unit, formulas_in(text))
    return reader.found


class _Reader:
    def __init__(self, body: LexborNode, address: Address, scope: Scope) -> None:
        self.found = Structure()
        self._body, self._address, self._scope = body, address, scope
        self._tables = {t.mem_id: t for t in self._select("table") if not scope.is_layout(t)}
        self._formulas: set[int] = set()
        # A cell of a Markdown table cannot hold these, so there they cannot be asked for.
        self._in_cells = {
            node.mem_id
            for table in self._tables.values()
            for node in table.css(f"pre, li, {HEADINGS}")
        }

    def formulas(self) -> None:
        for node, tex in list(formula_elements(self._body)):
            unit = formula_unit(tex)
            if not unit.keys[0]:
                self.found.unknown_formulas += self._scope.standing(node, unit) is not None
            else:
                self._add(node, unit)
            if node.tag == "code" and node.parent:
                self._formulas.add(node.parent.mem_id)
            mark_formula(node, tex or node.text())

    def code(self) -> None:
        for pre in self._select("pre"):
            is_listing = pre.mem_id not in self._formulas and len(pre.css("pre")) == 1
            if is_listing and (unit := code_unit(pre)):
                self._add(pre, unit)
            for part in pre.css("a, li, table")[::-1] if is_listing else ():
                self._tables.pop(part.mem_id, None)
                part.unwrap(delete_empty=True)

    def tables(self) -> None:
        for table in self._tables.values():
            rows = tables.read_rows(table)
            doubtful = self._scope.is_doubtful(table, rows)
            asked = [self._add(row.node, row.unit, doubtful) for row in rows]
            if 2 * sum(asked) > len(rows):
                self.found.tables.append([row.cells for row in rows])

    def headings(self) -> None:
        for node in self._select(f"{HEADINGS}, [role=heading], summary, caption, dt"):
            text, letters = worded(node)
            is_heading = node.tag in HEADINGS.split(", ")
            self._add(node, Unit("heading", text, letters, detail=node.tag or ""), not is_heading)

    def links(self) -> None:
        for node in self._select("a[href]"):
            if target := self._address.target(node.attrs.sget("href")):
                text, letters = worded(node)
                keys = tuple((reading, target) for reading in letters)
                # A Markdown link cannot hold blocks.
                around_blocks = node.css_first(f"p, div, li, {HEADINGS}") is not None
                self._add(node, Unit("link", text, keys, detail=target), around_blocks)

    def lists(self) -> None:
        """An item's words are its own: without those of its sub-lists, code and tables."""
        items = self._select("li, .footnote-definition, dt, dd")
        frames = {item.mem_id for item in items if item.css_first(f"{HEADINGS}, article")}
        for node in self._body.css("pre, li table")[::-1]:
            if node.tag == "pre" or node.mem_id in self._tables:
                node.remove(recursive=False)
        ancestors = {item.mem_id: _enclosing_items(item) for item in items}
        read = []
        for item in reversed(items):
            text, letters = worded(item)
            doubtful = item.tag != "li" or item.mem_id in frames or self._is_signpost(item, text)
            unit = Unit("list", text, letters, doubtful)
            read.append((item, unit, self._scope.standing(item, unit) if letters else "content"))
            if item.tag == "li" and ancestors[item.mem_id]:
                self._body.insert_child(item, move=True)
        # An item that frames the content, such as a post of a forum, adds no depth to its lists.
        content = {item.mem_id for item, _, standing in read if standing == "content"} - frames
        for item, unit, standing in reversed(read):
            above = ancestors[item.mem_id]
            depths = dict.fromkeys([sum(outer in content for outer in above), len(above)])
            keys = tuple((letters, depth) for depth in depths for letters in unit.keys)
            detail = f"depth {next(iter(depths)) + 1}"
            self._keep(item, replace(unit, keys=keys, detail=detail), standing)

    def _is_signpost(self, item: LexborNode, text: str) -> bool:
        """An entry of a table of contents is only a link to a place on the page."""
        link = item.css_first('a[href*="#"]')
        if link is None or self._address.target(link.attrs.sget("href")):
            return False
        return len(worded(link)[0]) >= len(text.lstrip("0123456789. "))

    def _select(self, selector: str) -> list[LexborNode]:
        nodes = {node.mem_id: node for node in self._body.css(selector)}
        return list(filter(self._scope.covers, nodes.values()))

    def _add(self, node: LexborNode, unit: Unit, doubtful: bool = False) -> bool:
        standing = self._scope.standing(node, unit) if unit.keys else None
        return self._keep(node, unit, "doubtful" if standing and doubtful else standing)

    def _keep(self, node: LexborNode, unit: Unit, standing: Standing) -> bool:
        """Gives whether the unit counts in full."""
        if standing is None or not unit.keys:
            return False
        if standing == "doubtful" or node.mem_id in self._in_cells:
            unit = replace(unit, optional=True)
        self.found.units.append(unit)
        return not unit.optional


def _enclosing_items(item: LexborNode) -> list[int]:
    """A list set straight into a list, which is invalid but common, belongs to the item before."""
    above = []
    node = item.parent
    while node is not None and (parent := node.parent) is not None:
        if node.tag == "li":
            above.append(node.mem_id)
        elif node.tag in ("ul", "ol") and parent.tag in ("ul", "ol"):
            before = node.prev
            while before is not None and before.tag != "li":
                before = before.prev
            above += [before.mem_id] if before else []
        node = parent
    return above
