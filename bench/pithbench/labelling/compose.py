"""The gold text and the gold Markdown of what is kept. Both have the same words, in one order."""

import re
from bisect import bisect
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from html import escape
from itertools import groupby

from pithbench.labelling.matching import Kept
from pithbench.labelling.outline import HEADINGS, TABLE_PARTS, Block, Box, Outline, Piece
from pithbench_adapters.child.converters import html_to_markdown

# The converter would escape TeX and drop <sup>, so a noncharacter and a number stand in for each.
_MARK = "\ufdee"
_STAND_IN = re.compile(rf"{_MARK}(\d+){_MARK}")
_CELLS = ("td", "th")
_EXTRA_TAGS = {"ul": ["li"], "ol": ["li"], "table": ["tr", "td"]}


@dataclass(frozen=True)
class Composed:
    text: str
    markdown: str


def compose(
    outline: Outline, kept: Kept, url: str | None, wordings: Mapping[int, str] | None = None
) -> Composed:
    """`wordings` gives the text of the blocks that a person has corrected."""
    writer = _Writer(outline, kept, wordings or {})
    html = (
        writer.extras(writer.first - 1)
        + writer.box(outline.root)
        + writer.extras(len(outline.blocks))
    )
    base = f'<base href="{escape(outline.base)}">' if outline.base else ""
    lines = html_to_markdown(f"<!doctype html>{base}<body>{html}", url).split("\n")
    markdown = "\n".join(map(writer.restored, lines))
    return Composed("\n\n".join(writer.texts), markdown.strip("\n"))


class _Writer:
    """Writes the kept blocks as plain HTML, and gathers their `texts` as it goes."""

    def __init__(self, outline: Outline, kept: Kept, wordings: Mapping[int, str]) -> None:
        self.texts: list[str] = []
        self._blocks, self._wordings, self._layout = outline.blocks, wordings, set(kept.layout)
        self._kept = sorted({index for index in kept.blocks if outline.blocks[index].pieces})
        self.first = min(self._kept, default=0)
        self._extras = deque(sorted(kept.extras, key=lambda extra: extra[0]))
        self._stand_ins: list[str] = []

    def box(self, box: Box, tabular: bool = False, row_end: int = -1) -> str:
        """An extra goes into the smallest box that holds the kept blocks on both sides of it."""
        if box.tag == "table":
            tabular = self._is_tabular(box)
        tag = "div" if not tabular and box.tag in (*TABLE_PARTS, "table") else box.tag
        parts = []
        for child in box.children:
            if isinstance(child, Box):
                parts.append(self.box(child, tabular, box.stop))
            else:
                parts.append(self._block(child, box))
            passed = child.stop if isinstance(child, Box) else child + 1
            # Between two cells, an extra goes into the first, so that the columns stay in line.
            goes_on = self._keeps(passed, row_end if tag in _CELLS else box.stop)
            if goes_on and self._keeps(box.start, passed) and tag not in (*HEADINGS, "tr"):
                parts.append(self.extras(self._kept[bisect(self._kept, passed - 1)] - 1, tag))
        html = "".join(parts)
        # An empty cell keeps the others in their columns.
        is_empty = not self._keeps(box.start, box.stop) and tag not in _CELLS
        numbers = "".join(f' {name}="{value}"' for name, value in box.numbers.items())
        return "" if is_empty else f"<{tag}{numbers}>{html}</{tag}>"

    def extras(self, up_to: int, inside: str = "div") -> str:
        html = []
        while self._extras and self._extras[0][0] <= up_to:
            self.texts.append(text := self._extras.popleft()[1])
            markup = "<br>".join(map(_escaped, text.split("\n")))
            for tag in reversed(_EXTRA_TAGS.get(inside, ["p"])):
                markup = f"<{tag}>{markup}</{tag}>"
            html.append(markup)
        return "".join(html)

    def restored(self, line: str) -> str:
        """Put back what stood in. The converter writes a table with spans as HTML."""

        def original(stand_in: re.Match[str]) -> str:
            text = self._stand_ins[int(stand_in[1])]
            if line.lstrip("> ").startswith("|"):
                return text.replace("|", r"\|")
            is_html = line.lstrip("> ").startswith("<t") and text.startswith("$")
            return escape(text, quote=False) if is_html else text

        return _STAND_IN.sub(original, line)

    def _keeps(self, start: int, stop: int) -> bool:
        return bisect(self._kept, start - 1) < bisect(self._kept, stop - 1)

    def _is_tabular(self, table: Box) -> bool:
        """One cell is no table, nor is one column of several, such as a forum's posts alone."""
        cells = list(_cells(table))
        filled = [column for column, cell in cells if self._keeps(cell.start, cell.stop)]
        columns = {column for column, cell in cells if cell.start < cell.stop}
        is_grid = len(set(filled)) > 1 or (len(filled) > 1 and len(columns) == 1)
        return is_grid and table.start not in self._layout

    def _block(self, index: int, box: Box) -> str:
        if not self._keeps(index, index + 1):
            return ""
        block = self._blocks[index]
        if index in self._wordings:
            block = block.reworded(self._wordings[index])
        self.texts.append(self._wordings.get(index, block.text))
        first = block.pieces[0]
        if first.kind == "listing":
            language = f' class="language-{first.language}"' if first.language else ""
            code = escape(first.text.replace(_MARK, ""), quote=False)
            return f"<pre><code{language}>{code}</code></pre>"
        html = self._inline(block, may_display=not block.in_cell and box.tag not in HEADINGS)
        return html if box.children == [index] else f"<div>{html}</div>"

    def _inline(self, block: Block, may_display: bool) -> str:
        alone = may_display and sum(bool(piece.text.strip()) for piece in block.pieces) == 1
        parts = []
        for href, linked in groupby(block.pieces, lambda piece: piece.href):
            html = ""
            for styles, pieces in groupby(linked, lambda piece: piece.styles):
                inner = "".join(self._piece(piece, "$$" if alone else "$") for piece in pieces)
                # Markdown has no emphasis inside code, so `code` goes innermost.
                for style in sorted(styles):
                    start, end = f"<{style}>", f"</{style}>"
                    if style in ("sub", "sup") and inner.strip():
                        start, end = self._stand_in(start), self._stand_in(end)
                    inner = f"{start}{inner}{end}"
                html += inner
            parts.append(f'<a href="{escape(href)}">{html}</a>' if href else html)
        return "".join(parts)

    def _piece(self, piece: Piece, dollars: str) -> str:
        if piece.kind == "formula":
            return self._stand_in(f"{dollars}{piece.text}{dollars}")
        return {"break": "<br>", "sign": ""}.get(piece.kind, _escaped(piece.text))

    def _stand_in(self, text: str) -> str:
        self._stand_ins.append(text)
        return f"{_MARK}{len(self._stand_ins) - 1}{_MARK}"


def _cells(table: Box) -> Iterator[tuple[int, Box]]:
    """Each cell, after its place in its row."""
    for row in table.children:
        if isinstance(row, Box) and row.tag == "tr":
            yield from enumerate(cell for cell in row.children if isinstance(cell, Box))


def _escaped(text: str) -> str:
    """Every space becomes a plain one, as in the text. The converter would write `&#12288;`."""
    return escape(re.sub(r"\s+", " ", text.replace(_MARK, "")), quote=False)
