"""The words that one output has and the other lacks."""

import textwrap

from rapidfuzz.distance import Levenshtein

CONTEXT_WORDS = 5
LINE_WIDTH = 78
_HINT = ": ask for this page with --page"


def word_diff(base: str, new: str, most_lines: int | None = None, hint: str = _HINT) -> str:
    """Lines that start with `-` for words that went, `+` for new ones, a space for context."""
    old, current = base.split(), new.split()
    if old == current:
        return "(the same text)" if base == new else "(only whitespace differs)"
    lines: list[str] = []
    for edit in Levenshtein.opcodes(old, current):
        gone = old[edit.src_start : edit.src_end]
        if edit.tag != "equal":
            lines += _wrapped("-", gone) + _wrapped("+", current[edit.dest_start : edit.dest_end])
        elif len(gone) > 2 * CONTEXT_WORDS:
            lines += _wrapped(" ", [*gone[:CONTEXT_WORDS], "…", *gone[-CONTEXT_WORDS:]])
        else:
            lines += _wrapped(" ", gone)
    shown = lines[:most_lines]
    if hidden := len(lines) - len(shown):
        shown.append(f"({hidden} more lines{hint})")
    return "\n".join(shown)


def _wrapped(sign: str, words: list[str]) -> list[str]:
    return [f"{sign} {line}" for line in textwrap.wrap(" ".join(words), LINE_WIDTH - 2)]
