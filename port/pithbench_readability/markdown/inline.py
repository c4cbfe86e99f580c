"""Write the text of one paragraph, heading or cell, with its emphasis, links and code."""

import re
from typing import Final, final
from unicodedata import category

from . import tokens
from .text import code_span, destination, escape
from .tokens import Token

_SPACES: Final = re.compile("  +")
_AUTOLINK: Final = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>\\|]*")
_OPEN_ENTITY: Final = re.compile(r"(?<!\\)&#?[0-9A-Za-z]*+\Z")
_NONE: Final[set[int]] = set()
HARD_BREAK: Final = "  \n"


@final
class Line:
    """Marks are written only when text follows, so that spaces stay outside them.

    Emphasis that is still open at the end of a line begins again in the next.
    """

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.gap = ""  # The space or line break that the next text will follow.
        self._wanted: list[Token] = []
        self._open: list[tuple[Token, int]] = []  # Each with the place of its mark in `parts`.
        self._emphases: list[tuple[int, int]] = []
        self._codes: dict[int, list[str]] = {}  # The pieces of code at each place in `parts`.

    def add_text(self, text: str) -> None:
        if not text.isprintable():
            for space in ("\n", "\xa0", "\t", "\r", "\f"):
                text = text.replace(space, " ")
        text = escape(_SPACES.sub(" ", text) if "  " in text else text)
        words = text.strip()
        if not words:
            self._close_unwanted()
            self.gap = self.gap or text
            return
        start = text.find(words[0])
        if start:
            self._close_unwanted()
            self.gap = self.gap or text[:start]
        self._add(words)
        self.gap = text[start + len(words) :]

    def add(self, token: Token) -> None:
        kind = token.kind
        if kind == tokens.MARKUP:
            self._add(token.text)
        elif kind == tokens.CODE:
            self._add_code(token.text)
        elif kind == tokens.END_SPAN:
            self._wanted.pop()
        elif kind == tokens.BREAK:
            self._close_unwanted()
            self.gap = HARD_BREAK
        else:
            self._wanted.append(token)

    def take(self) -> str:
        """The Markdown so far. The next line starts empty."""
        if self._open:
            self._close(0)
        for at, pieces in self._codes.items():
            self.parts[at] = code_span("".join(pieces))
        if self._emphases:
            _settle_marks(self.parts, sorted(self._emphases))
        text = "".join(self.parts)
        self.parts, self._emphases, self._codes, self.gap = [], [], {}, ""
        return text

    def _add(self, markdown: str) -> None:
        parts = self.parts
        self._close_unwanted()
        if self.gap and parts:
            parts.append(self.gap)
        while len(self._open) < len(self._wanted):
            token = self._wanted[len(self._open)]
            if token.kind == tokens.LINK and parts and parts[-1].endswith("!"):
                parts[-1] = f"{parts[-1][:-1]}\\!"
            self._open.append((token, len(parts)))
            parts.append("[" if token.kind == tokens.LINK else token.text)
        parts.append(markdown)
        self.gap = ""

    def _add_code(self, code: str) -> None:
        """Two spans of code that touch become one, as their backticks would run together."""
        pieces = self._codes.get(len(self.parts) - 1)
        if pieces and not self.gap and [token for token, _ in self._open] == self._wanted:
            pieces.append(code)
        else:
            self._add("`")
            self._codes[len(self.parts) - 1] = [code]

    def _close_unwanted(self) -> None:
        kept = 0
        for token, _ in self._open:
            if kept == len(self._wanted) or token is not self._wanted[kept]:
                self._close(kept)
                return
            kept += 1  # noqa: SIM113

    def _close(self, kept: int) -> None:
        parts = self.parts
        while len(self._open) > kept:
            token, start = self._open.pop()
            address = token.text
            if token.kind == tokens.EMPHASIS:
                self._emphases.append((start, len(parts)))
                parts.append(token.text)
            elif len(parts) == start + 2 and _is_autolink(parts[-1], address):
                parts[start:] = [f"<{address}>"]
            else:
                parts.append(f"]({destination(address)})")


def _is_autolink(label: str, address: str) -> bool:
    return ":" in label and label == escape(address) and _AUTOLINK.fullmatch(address) is not None


def _settle_marks(parts: list[str], spans: list[tuple[int, int]]) -> None:
    """Keep each mark that a reader will take for emphasis, by the characters on both its sides."""
    if all(_stands_clear(parts, start, end) for start, end in spans):
        return
    starred = [span for span in spans if parts[span[0]] != "~~"]
    starts, ends = {start for start, _ in starred}, {end for _, end in starred}
    marks = starts | ends
    triple_end = outer_end = 0
    for start, end in spans:
        mark = parts[start]
        # Asterisks that open or close together are read as one run.
        opening, closing, following = (_NONE,) * 3 if mark == "~~" else (starts, ends, marks)
        before, first = _beside(parts, start, -1, opening), _beside(parts, start, 1, opening)
        last, after = _beside(parts, end, -1, closing), _beside(parts, end, 1, following)
        opens = not _is_punctuation(first) or _is_boundary(before)
        closes = not _is_punctuation(last) or _is_boundary(after)
        if mark == "~~":
            # Without its line, an old price would read as the present one. Readers differ on
            # whether a tilde beside an asterisk is punctuation.
            if not (opens and closes) or before == "~" or (after == "*" and end + 1 in starts):
                parts[start], parts[end] = "<s>", "</s>"
            continue
        # This run would be taken for the end of one before it.
        clashes = before == "*" and not parts[start - 1].endswith("\\*")
        clashes |= start < triple_end and not before.isspace()
        if clashes or not (opens and closes):
            is_apart = all(_is_boundary(one) and one != "_" for one in (before, after))
            mark = mark.replace("*", "_") if is_apart and start + 1 not in starts else ""
            _replace_mark(parts, start, mark, before + first)
            _replace_mark(parts, end, mark, last + after)
            starts.discard(start)
            ends.discard(end)
        elif start - 1 in starts:
            triple_end = outer_end
        outer_end = end


def _stands_clear(parts: list[str], start: int, end: int) -> bool:
    """Most emphasis has a space before it, and a space or the end of a clause after it."""
    is_after_space = start == 0 or parts[start - 1] == " "
    return is_after_space and (end + 1 == len(parts) or parts[end + 1][0] in " ,.;:)")


def _replace_mark(parts: list[str], at: int, mark: str, around: str) -> None:
    """With no mark between them, two spans of code or two halves of an entity would join."""
    parts[at] = mark or " " * (around == "``")
    if at and not mark:
        parts[at - 1] = _OPEN_ENTITY.sub(r"\\\g<0>", parts[at - 1])


def _beside(parts: list[str], at: int, step: int, skipped: set[int]) -> str:
    """The nearest character before or after a part. A line's end counts as a space."""
    at += step
    while 0 <= at < len(parts):
        if parts[at] and at not in skipped:
            return parts[at][0 if step > 0 else -1]
        at += step
    return " "


def _is_punctuation(character: str) -> bool:
    return category(character)[0] in "PS"


def _is_boundary(character: str) -> bool:
    return character.isspace() or _is_punctuation(character)
