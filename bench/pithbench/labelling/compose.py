"""The gold text and the gold Markdown of a selection. Both have the same words, in one order."""

import re
from collections import deque
from dataclasses import dataclass
from html import escape
from itertools import groupby

from pithbench.labelling.matching import Kept
from pithbench.labelling.outline import HEADINGS, TABLE_PARTS, Block, Box, Outline, Piece
from pithbench_adapters.child.converters import html_to_markdown

# The converter would escape TeX, so a noncharacter and a number stand in for each formula.
_MARK = "\ufdee"
_STAND_IN = re.compile(rf"{_MARK}(\d+){_MARK}")
_CELLS = ("td", "th")


@dataclass(frozen=True)
class Composed:
    text: str
    markdown: str


def compose(outline: Outline, selection: Kept, url: str | None) -> Composed:
    writer = _Writer(outline, selection)
    html = writer.extras(-1) + writer.box(outline.root) + writer.extras(len(outline.blocks))
    base = f'<base href="{escape(outline.base)}">' if outline.base else ""
    lines = html_to_markdown(f"<!doctype html>{base}<body>{html}", url).split("\n")
    markdown = "\n".join(map(writer.with_formulas, lines))
    return Composed("\n\n".join(writer.texts), markdown.strip("\n"))


class _Writer:
    """Writes the chosen blocks as plain HTML, and gathers their `texts` as it goes."""

    def __init__(self, outline: Outline, selection: Kept) -> None:
        self.texts: list[str] = []
        self._blocks = outline.blocks
        self._chosen = {index for index in selection.blocks if outline.blocks[index].pieces}
        self._extras = deque(sorted(selection.extras, key=lambda extra: extra[0]))
        self._formulas: list[str] = []
        self._passed = -1

    def box(self, box: Box, free: bool = True, tabular: bool = False) -> str:
        """Extras wait for a place that is `free`: outside any heading, list and table."""
        if box.tag == "table":
            tabular = self._filled_cells(box) > 1
        tag = "div" if not tabular and box.tag in (*TABLE_PARTS, "table") else box.tag
        free = free and tag == "div"
        parts = []
        for child in box.children:
            if isinstance(child, Box):
                parts.append(self.box(child, free, tabular))
            else:
                parts.append(self._block(child, box))
            parts.append(self.extras(self._passed) if free else "")
        html = "".join(parts)
        # An empty cell keeps the others in their columns.
        is_empty = not self._filled_cells(box) if tag == "tr" else not html and tag not in _CELLS
        numbers = "".join(f' {name}="{value}"' for name, value in box.numbers.items())
        return "" if is_empty else f"<{tag}{numbers}>{html}</{tag}>"

    def extras(self, up_to: int) -> str:
        due = []
        while self._extras and self._extras[0][0] <= up_to:
            due.append(self._extras.popleft()[1])
        self.texts += due
        return "".join(f"<p>{_escaped(text)}</p>" for text in due)

    def with_formulas(self, line: str) -> str:
        """The converter writes a table with spans as HTML."""

        def formula(stand_in: re.Match[str]) -> str:
            tex = self._formulas[int(stand_in[1])]
            if line.lstrip("> ").startswith("|"):
                return tex.replace("|", r"\|")
            return escape(tex, quote=False) if line.lstrip("> ").startswith("<t") else tex

        return _STAND_IN.sub(formula, line)

    def _filled_cells(self, box: Box) -> int:
        if box.tag in _CELLS:
            return self._has_chosen(box)
        return sum(self._filled_cells(child) for child in box.children if isinstance(child, Box))

    def _has_chosen(self, part: Box | int) -> bool:
        if isinstance(part, Box):
            return any(map(self._has_chosen, part.children))
        return part in self._chosen

    def _block(self, index: int, box: Box) -> str:
        self._passed = index
        if index not in self._chosen:
            return ""
        block = self._blocks[index]
        self.texts.append(block.text)
        first = block.pieces[0]
        if first.kind == "listing":
            language = f' class="language-{first.language}"' if first.language else ""
            return f"<pre><code{language}>{_escaped(first.text)}</code></pre>"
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
                    inner = f"<{style}>{inner}</{style}>"
                html += inner
            parts.append(f'<a href="{escape(href)}">{html}</a>' if href else html)
        return "".join(parts)

    def _piece(self, piece: Piece, dollars: str) -> str:
        if piece.kind == "formula":
            self._formulas.append(f"{dollars}{piece.text}{dollars}")
            return f"{_MARK}{len(self._formulas) - 1}{_MARK}"
        return {"break": "<br>", "sign": ""}.get(piece.kind, _escaped(piece.text))


def _escaped(text: str) -> str:
    return escape(text.replace(_MARK, ""), quote=False)
