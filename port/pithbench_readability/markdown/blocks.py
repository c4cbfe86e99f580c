"""Write tokens as paragraphs, headings, tables, quotations and lists."""

import re
from typing import Final, final

from . import tokens
from .inline import HARD_BREAK, Line
from .text import escape_line_start
from .tokens import Token

_MAX_NUMBER: Final = 999_999_999  # Markdown reads no longer number as a list's.
_CLOSING_HASHES: Final = re.compile(r"(?<![^ ])#++\Z")
_OTHER_MARK: Final = {"-": "*", "*": "-", ".": ")", ")": "."}
_LISTS: Final = (tokens.BULLETS, tokens.COUNT_UP, tokens.COUNT_DOWN)
_TEXT: Final = (tokens.END_PARAGRAPH, *_LISTS)


@final
class _Block:
    """`kind` is that of the token that made it. A list has the `mark` of its last item."""

    def __init__(self, kind: int, text: str, mark: str = "") -> None:
        self.kind = kind
        self.text = text
        self.mark = mark


@final
class _Container:
    """The document, a quotation, an item, or a list, whose content is in its `items`."""

    def __init__(self, token: Token) -> None:
        self.token = token
        self.blocks: list[_Block] = []
        self.items: list[_Container] = []
        self.task = ""


def write(outline: list[Token | str]) -> str:
    writer = _Writer()
    line = writer.line
    texts: list[str] = []
    for token in outline:
        if isinstance(token, str):
            texts.append(token)
            continue
        # Texts are escaped as one, since markup can be spread over several.
        if texts:
            if line.parts or len(texts) > 1 or texts[0] != " ":
                line.add_text("".join(texts))
            texts = []
        writer.add(token)
    return "\n\n".join([block.text for block in writer.path[0].blocks])


@final
class _Writer:
    def __init__(self) -> None:
        self.line = Line()
        self.path = [_Container(Token(tokens.BLOCK))]
        self._cells: list[str] = []
        self._rows: list[str] = []

    def add(self, token: Token) -> None:
        kind, line = token.kind, self.line
        if kind == tokens.END_PARAGRAPH or (kind == tokens.BREAK and line.gap == HARD_BREAK):
            self._end_paragraph()
        elif kind <= tokens.BREAK:
            line.add(token)
        elif kind == tokens.END_HEADING:
            if text := line.take():
                text = _CLOSING_HASHES.sub(r"\\\g<0>", text) if text.endswith("#") else text
                self._blocks().append(_Block(kind, f"{token.text} {text}"))
        elif kind in (tokens.END_CELL, tokens.END_ROW, tokens.END_TABLE):
            self._add_to_table(kind)
        elif kind == tokens.TASK:
            if not line.parts and not self.path[-1].blocks:
                self.path[-1].task = token.text
        else:
            self._end_paragraph()
            if kind == tokens.BLOCK:
                self._blocks().append(_Block(kind, token.text))
            elif kind == tokens.END_CONTAINER:
                self._end_container()
            else:
                self.path.append(_Container(token))

    def _blocks(self) -> list[_Block]:
        """Where the next block goes. One that stands loose in a list joins the item before it."""
        container = self.path[-1]
        return (container.items[-1] if container.items else container).blocks

    def _end_paragraph(self) -> None:
        if self.line.parts:
            text = self.line.take()
            lines = text.split(HARD_BREAK) if "\n" in text else [text]
            text = HARD_BREAK.join([escape_line_start(line) for line in lines])
            self._blocks().append(_Block(tokens.END_PARAGRAPH, text))

    def _add_to_table(self, kind: int) -> None:
        if kind == tokens.END_CELL:
            self._cells.append(self.line.take())
        elif kind == tokens.END_ROW:
            self._rows.append(f"| {' | '.join(self._cells)} |")
            if len(self._rows) == 1:
                self._rows.append(f"|{' --- |' * len(self._cells)}")
            self._cells = []
        else:
            self._blocks().append(_Block(kind, "\n".join(self._rows)))
            self._rows = []

    def _end_container(self) -> None:
        container = self.path.pop()
        kind = container.token.kind
        if kind == tokens.ITEM:
            self.path[-1].items.append(container)
            return
        blocks = self._blocks()
        if kind != tokens.QUOTE:
            blocks += container.blocks
            if container.items:
                blocks.append(_list(container, blocks[-1].mark if blocks else ""))
        elif container.blocks:
            lines = "\n\n".join([block.text for block in container.blocks]).split("\n")
            blocks.append(_Block(kind, "\n".join([f"> {one}" if one else ">" for one in lines])))


def _list(container: _Container, mark: str) -> _Block:
    """`mark` is that of a list just before. Another mark keeps a reader from joining the two."""
    kind, items = container.token.kind, container.items
    is_loose = any(
        sum([block.kind == tokens.END_PARAGRAPH for block in item.blocks]) > 1 for item in items
    )
    step = -1 if kind == tokens.COUNT_DOWN else 1
    number = int(container.token.text or (len(items) if step < 0 else 1))
    expected = -1
    written: list[str] = []
    for item in items:
        number = int(item.token.text or number)
        text = item.task + _item_text(item.blocks, is_loose)
        if kind == tokens.BULLETS or not 0 <= number <= _MAX_NUMBER:
            mark = marker = (mark if written else _OTHER_MARK.get(mark, "")).strip(".)") or "-"
            if kind != tokens.BULLETS:
                label = escape_line_start(str(number)) + "\\."
                is_text = any(block.kind == tokens.END_PARAGRAPH for block in item.blocks[:1])
                text = f"{label} {text}" if is_text else f"{label}\n\n{text}"
            expected = -1
        else:
            # A reader counts up from a list's first number, so a jump needs a new list.
            if number != expected:
                mark = ")" if mark == "." else "."
            marker, expected = f"{number}{mark}", number + 1
        written += (
            _indented(f"{marker} ", text),
            "\n\n" if is_loose or _ends_in_block(item) else "\n",
        )
        number += step
    return _Block(kind, "".join(written[:-1]), mark)


def _ends_in_block(item: _Container) -> bool:
    return len(item.blocks) > 1 and item.blocks[-1].kind not in _TEXT


def _item_text(blocks: list[_Block], is_loose: bool) -> str:
    parts = []
    for at, block in enumerate(blocks):
        if at:
            parts.append("\n\n" if is_loose or _needs_blank_line(blocks[at - 1], block) else "\n")
        parts.append(block.text)
    # "- ---" would be a rule, and no item.
    return "".join(parts) if parts[:1] != ["---"] else "".join(["___", *parts[1:]])


def _needs_blank_line(before: _Block, block: _Block) -> bool:
    """Whether the block would otherwise be read as more of the one before."""
    if before.kind in (tokens.END_HEADING, tokens.BLOCK):
        return False
    if block.kind in _LISTS:
        return not block.text.startswith(("- ", "* ", "1. ", "1) "))
    if block.kind in (tokens.END_TABLE, tokens.QUOTE):
        return before.kind != tokens.END_PARAGRAPH
    return block.kind == tokens.END_PARAGRAPH or block.text == "---"


def _indented(marker: str, text: str) -> str:
    if "\n" not in text:
        return marker + text
    first, *rest = text.split("\n")
    return "\n".join([marker + first, *[" " * len(marker) + one if one else "" for one in rest]])
