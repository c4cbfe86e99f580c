"""Keep users' text as text in each format that we write."""

import re
from collections.abc import Callable

from pithbench.tables.table import Table, cell_text

# Controls, line separators, bidirectional overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# An underscore between letters is no emphasis; a list marker counts only at the start.
# The last two keep an address from becoming a link.
_MARKDOWN = re.compile(
    r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?![\d.])|:(?=//)|(?<=www)\."
)
_LATEX = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        # Signs of our own that pdfLaTeX does not know.
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        # After a row's end, these two would be read as its arguments.
        "[": "{[}",
        "*": "{*}",
    }
)
# What pdfLaTeX cannot set: all but Latin letters with common accents, and common punctuation.
_BEYOND_PDFLATEX = re.compile("(?:[^ -ž–—‘’“”†‡•…€™←→]|[ĦħĸĿŀŉŦŧ])+")
_FORMULA = re.compile(r"\s*[-+=@＝＋－＠]")


def terminal(text: str) -> str:
    """One line with no control character in it. The other formats build on this."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", terminal(text))


def latex(text: str) -> str:
    escaped = re.sub("-(?=-)", "-{}", terminal(text).translate(_LATEX))
    return _BEYOND_PDFLATEX.sub(_by_engine, escaped)


def _by_engine(match: re.Match[str]) -> str:
    """XeLaTeX and LuaLaTeX get the characters. pdfLaTeX would stop at them, and gets numbers."""
    numbers = " ".join(f"U+{ord(char):04X}" for char in match[0])
    return rf"\ifdefined\Umathchar {match[0]}\else({numbers})\fi{{}}"


def spreadsheet(text: str) -> str:
    """A leading apostrophe makes a spreadsheet take a would-be formula as text."""
    return ("'" if _FORMULA.match(text) else "") + terminal(text)


def grid(table: Table, escaped: Callable[[str], str]) -> list[list[str]]:
    """The headings, then the rows."""
    return [[escaped(cell_text(cell)) for cell in row] for row in (table.columns, *table.rows)]


def code_lines(table: Table) -> list[str]:
    return [terminal(line) for line in table.code.split("\n")] if table.code else []
