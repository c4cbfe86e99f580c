"""Which elements of a tree count as structure."""

from collections.abc import Iterable, Sequence
from typing import Literal

from selectolax.lexbor import LexborNode

from pithbench.score.structure.code import is_gutter
from pithbench.score.structure.formulas import formula_elements
from pithbench.score.structure.tables import TableRow
from pithbench.score.structure.units import Kind, Unit

# None is for an element that is no part of the content.
Standing = Literal["content", "doubtful"] | None


class Scope:
    """In Markdown, all elements count. `Article` is the scope of a page."""

    def covers(self, node: LexborNode) -> bool:
        """A quick test, before the element is read."""
        return True

    def wants_link(self, target: str) -> bool:
        return True

    def standing(
        self, node: LexborNode, kind: Kind, text: str, until: LexborNode | None = None
    ) -> Standing:
        """Whether an element counts. `text` is its text, up to the element `until` inside it."""
        return "content"

    def is_layout(self, table: LexborNode) -> bool:
        first = table.css_first("td")
        return first is not None and is_gutter(first)

    def is_doubtful(self, table: LexborNode, rows: Sequence[TableRow]) -> bool:
        return False

    def formulas(self, body: LexborNode) -> Sequence[tuple[LexborNode, str]]:
        return list(formula_elements(body))

    def prose(self, body: LexborNode) -> Iterable[str]:
        """Text that may hold formulas which no element marks."""
        return [body.text()]


class OutputScope(Scope):
    """Links that the gold lacks count for nothing, so they are not read."""

    def __init__(self, gold: Sequence[Unit]) -> None:
        self._targets = {unit.detail for unit in gold if unit.kind == "link"}

    def wants_link(self, target: str) -> bool:
        return target in self._targets
