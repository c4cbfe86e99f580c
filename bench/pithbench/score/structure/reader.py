"""Find the units in a tree, be it a page's or that of some Markdown."""

from selectolax.lexbor import LexborNode

from pithbench.score.structure.code import code_unit
from pithbench.score.structure.formulas import formula_unit, formulas_in
from pithbench.score.structure.links import Address
from pithbench.score.structure.lists import ITEMS, read_items
from pithbench.score.structure.scope import Scope
from pithbench.score.structure.tables import read_rows
from pithbench.score.structure.units import Structure, Unit
from pithbench.score.structure.wording import mark_extras, mark_formula, without_formulas, worded

HEADINGS = "h1, h2, h3, h4, h5, h6"
# These may be written as headings, but need not be.
_LIKE_HEADINGS = "[role=heading], summary, caption, dt"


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
    reader.formulas_in_prose()
    return reader.found


class _Reader:
    def __init__(self, body: LexborNode, address: Address, scope: Scope) -> None:
        self.found = Structure()
        self._body, self._address, self._scope = body, address, scope
        self._tables = {t.mem_id: t for t in self._select("table") if not scope.is_layout(t)}
        self._formulas = scope.formulas(body)
        # A cell of a Markdown table cannot hold these, so there they cannot be asked for.
        self._in_cells = {
            node.mem_id
            for table in self._tables.values()
            for node in table.css(f"pre, li, {HEADINGS}")
        }

    def formulas(self) -> None:
        for node, tex in self._formulas:
            if tex.strip():
                self._add(node, formula_unit(tex))
            else:
                self.found.unknown_formulas += bool(self._scope.standing(node, "formula", ""))
            mark_formula(node, tex or node.text())

    def code(self) -> None:
        fenced_formulas = {
            node.parent.mem_id for node, _ in self._formulas if node.tag == "code" and node.parent
        }
        for pre in self._select("pre"):
            if pre.mem_id in fenced_formulas or len(pre.css("pre")) > 1:
                continue
            if unit := code_unit(pre):
                self._add(pre, unit)
            for part in pre.css("a, li, table"):  # These only dress up a listing.
                self._tables.pop(part.mem_id, None)
                part.unwrap(delete_empty=True)

    def tables(self) -> None:
        for table in self._tables.values():
            rows = read_rows(table)
            doubtful = self._scope.is_doubtful(table, rows)
            asked = [self._add(row.node, row.unit, doubtful) for row in rows]
            if 2 * sum(asked) > len(rows):
                self.found.tables.append([row.cells for row in rows])

    def headings(self) -> None:
        in_links = {node.mem_id for node in self._body.css(f"a[href] :is({HEADINGS})")}
        for node in self._select(f":is({HEADINGS}, {_LIKE_HEADINGS})"):
            tag = node.tag or ""
            unit = Unit("heading", *worded(node), detail=tag)
            self._add(node, unit, tag not in HEADINGS.split(", ") or node.mem_id in in_links)

    def links(self) -> None:
        """A Markdown link cannot hold blocks, so neither it nor a heading in it is asked for."""
        around_blocks = {a.mem_id for a in self._body.css(f"a:has(p, div, li, {HEADINGS})")}
        for node in self._select("a[href]"):
            target = self._address.target(node.attrs.sget("href"))
            if target and self._scope.wants_link(target):
                text, letters = worded(node)
                keys = tuple([(reading, target) for reading in letters])
                self._add(node, Unit("link", text, keys, node.mem_id in around_blocks, target))

    def lists(self) -> None:
        """Code and tables are units of their own, so they are no part of an item's words."""
        items = self._select(f":is({ITEMS})")
        if not items:
            return
        for node in self._body.css("li pre, li table"):
            if node.tag == "pre" or node.mem_id in self._tables:
                self._body.insert_child(node, move=True)
        for item, unit in read_items(self._body, items, self._address, self._scope):
            self._keep(item, unit)

    def formulas_in_prose(self) -> None:
        text = self._body.text()
        if "$" not in text and "\\" not in text:
            return
        for node in (*self._body.css("pre, code"), *(node for node, _ in self._formulas)):
            node.remove(recursive=False)
        for prose in self._scope.prose(self._body):
            self.found.units += map(formula_unit, formulas_in(without_formulas(prose)))

    def _select(self, selector: str) -> list[LexborNode]:
        return list(filter(self._scope.covers, self._body.css(selector)))

    def _add(self, node: LexborNode, unit: Unit, doubtful: bool = False) -> bool:
        """Gives whether the unit counts in full."""
        standing = self._scope.standing(node, unit.kind, unit.text) if unit.keys else None
        return standing is not None and self._keep(node, unit, doubtful or standing == "doubtful")

    def _keep(self, node: LexborNode, unit: Unit, doubtful: bool = False) -> bool:
        if doubtful or node.mem_id in self._in_cells:
            unit = unit._replace(optional=True)
        self.found.units.append(unit)
        return not unit.optional
