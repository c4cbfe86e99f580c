"""Which tables are left out of gold Markdown, because they only lay out the page."""

import re

from selectolax.lexbor import LexborNode

from pithbench.score.structure.tables import LAYOUT_CELL_CHARACTERS, is_layout

# What forum software calls a post and its parts.
_POST = re.compile(
    r"(?<![a-z])(?:posts?|post(?:er|bit|body|details|text|content)|forum\w*|avatar|signature)(?![a-z])"
)
_PARAGRAPHS = re.compile(r"<br>\s*<br>|<(?:hr|form|blockquote|h[1-6])\b")
_PROSE_CHARACTERS = 60


def lays_out(table: LexborNode) -> bool:
    """The scorer's test asks only whether a table is surely layout, so this one goes further."""
    if is_layout(table) or table.attrs.sget("role") in ("presentation", "none"):
        return True
    cells = table.css("td")
    named = (*cells, *table.css("td > *"))
    if any(_POST.search(node.attrs.sget("class").lower()) for node in named):
        return True
    return table.css_first("th, caption, pre") is None and any(map(_is_prose, cells))


def _is_prose(cell: LexborNode) -> bool:
    parts = [node for node in cell.iter() if node.tag == "div" and node.text().strip()]
    is_divided = len(parts) > 1 or bool(_PARAGRAPHS.search(cell.inner_html or ""))
    return len(cell.text().strip()) > (_PROSE_CHARACTERS if is_divided else LAYOUT_CELL_CHARACTERS)
