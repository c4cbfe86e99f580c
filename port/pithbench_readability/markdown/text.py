"""Keep a page's text and addresses from acting as markup."""

import re
from html import escape

from ..dom.urls import scheme_of

# turbohtml leaves "$" and "|" as they are, though they can make a formula or a table. This mark
# stands before them until it has written: punctuation, as a backslash is, and a noncharacter.
_MARK = "!\ufdd0"
_SPECIAL = re.compile("[&<$|\xa0\ufdd0]")
_REPLACEMENTS = {
    "&": "&amp;",
    "<": "&lt;",
    "$": f"{_MARK}$",
    "|": f"{_MARK}|",
    "\xa0": " ",
    "\ufdd0": "",
}
_UNSAFE_SCHEMES = frozenset({"javascript", "vbscript", "data"})

_TEX_COMMENT = re.compile(r"(?<!\\)%.*\n")
_TEX_INNER_MATH = re.compile(r"(?<!\\)\$([^$]*)(?<!\\)\$")
_TEX_DOLLAR = re.compile(r"\\.|\\\Z|\$")
_TEX_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=\()|`(?=`)")


def prose(text: str) -> str:
    """Text as HTML, marked for `escape_marked`."""
    return _SPECIAL.sub(_replacement, text)


def _replacement(match: re.Match[str]) -> str:
    return _REPLACEMENTS[match[0]]


def verbatim(text: str) -> str:
    """Code, or an attribute's value, as HTML."""
    return escape(text.replace("\ufdd0", ""))


def escape_marked(markdown: str) -> str:
    return markdown.replace(f"{_MARK}\\", _MARK).replace(_MARK, "\\")


def target(address: str | None) -> str | None:
    """An address as HTML, unless it is empty or carries a script or a whole file."""
    address = (address or "").strip()
    return verbatim(address) if address and scheme_of(address) not in _UNSAFE_SCHEMES else None


def safe_tex(tex: str, *, in_cell: bool) -> str:
    """The same formula on one line, unable to close its dollars or to make a tag or a link.

    A reader that knows no formulas takes TeX for Markdown. TeX ignores the spaces added here.
    """
    tex = _TEX_INNER_MATH.sub(r"\\(\1\\)", _TEX_COMMENT.sub(" ", tex))
    tex = " ".join(_TEX_MARKUP.sub(r"\g<0> ", tex).split())
    tex = _TEX_DOLLAR.sub(lambda match: {"$": r"\$", "\\": ""}.get(match[0], match[0]), tex)
    # In a cell, "\|" is how Markdown spells a single bar.
    return (tex.replace(r"\|", r"\Vert ") if in_cell else tex).strip()
