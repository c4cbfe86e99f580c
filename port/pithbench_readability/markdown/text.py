"""Keep a page's text and addresses from acting as markup."""

import re
from typing import Final

from ..dom.urls import scheme_of

_ENTITY: Final = r"&(?=#?[0-9A-Za-z]{1,32};)"
_SIGN_LIST: Final = list("\\*_`[]~$|<&")
# A pattern that starts with a set of characters is searched for far sooner than alternatives.
_SIGNS: Final = re.compile(
    rf"[{re.escape(''.join(_SIGN_LIST))}](?:(?<![<&])|(?<=<)(?! )|(?<={_ENTITY}))"
)
_BLOCK_START: Final = re.compile(r"[0-9]{1,9}(?=[.)])|(?=[#>+=-]|:-)")
_ADDRESS_SIGNS: Final = re.compile(rf"[\\>]|{_ENTITY}")
_PLAIN_ADDRESS: Final = re.compile(r"[^\0- ()\\>&]*")
_PAIRED: Final = re.compile(r"(?:[^()]++|\([^()]*+\))*+")
_LINE_ENDS: Final = re.compile(r"[\t\n\r]")
_NEW_LINE: Final = re.compile(r"[\n\r]\s*")
_BACKTICKS: Final = re.compile("`+")
_UNSAFE_SCHEMES: Final = frozenset({"javascript", "vbscript", "data"})
_TEX_COMMENT: Final = re.compile(r"(?<!\\)%.*+(\n?)")
_TEX_INNER_MATH: Final = re.compile(r"(?<!\\)\$([^$]*)(?<!\\)\$")
_TEX_DOLLAR: Final = re.compile(r"\\.|\\\Z|\$")
_TEX_MARKUP: Final = re.compile(r"<(?=[A-Za-z/!?])|\](?=\()|`(?=`)")


def escape(text: str) -> str:
    # A search for each sign in turn is far quicker than one for all.
    return _SIGNS.sub(_escaped, text) if any(sign in text for sign in _SIGN_LIST) else text


def _escaped(sign: re.Match[str]) -> str:
    return f"\\{sign[0]}"


def escape_line_start(line: str) -> str:
    """Keep a line of a paragraph from beginning a heading, list, quotation or table."""
    start = None if line[:1].isalpha() else _BLOCK_START.match(line)
    return line if start is None else f"{start[0]}\\{line[start.end() :]}"


def code_span(code: str) -> str:
    code = _NEW_LINE.sub(" ", code) if "\n" in code or "\r" in code else code
    ticks = _backticks(code, 1)
    # A reader takes one space from each end, if both have one.
    is_padded = "`" in (code[0], code[-1]) or code[0] == code[-1] == " "
    return f"{ticks} {code} {ticks}" if is_padded else f"{ticks}{code}{ticks}"


def fenced(code: str, language: str) -> str:
    ticks = _backticks(code, 3)
    code = code.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
    return f"{ticks}{language}\n{code}\n{ticks}"


def _backticks(code: str, least: int) -> str:
    longest = max(map(len, _BACKTICKS.findall(code))) if "`" in code else 0
    return "`" * max(least, longest + 1)


def target(address: str | None) -> str | None:
    """The address, unless it is empty or carries a script or a whole file."""
    address = (address or "").strip()
    is_safe = address and scheme_of(address) not in _UNSAFE_SCHEMES
    return address.replace("<", "%3C") if is_safe else None


def destination(address: str) -> str:
    """An address as it stands between the brackets of a link."""
    if _PLAIN_ADDRESS.fullmatch(address):
        return address
    address = _ADDRESS_SIGNS.sub(_escaped, _LINE_ENDS.sub("", address))
    if " " in address or not address.isprintable():
        return f"<{address}>"
    return address if _PAIRED.fullmatch(address) else re.sub("[()]", _escaped, address)


def _without_comment(comment: re.Match[str]) -> str:
    """On the last line, it is more likely a percent sign that lacks its backslash."""
    return " " if comment[1] else comment[0]


def safe_tex(tex: str, *, in_cell: bool) -> str:
    """The same formula on one line, unable to close its dollars or to make a tag or a link.

    A reader that knows no formulas takes TeX for Markdown. TeX ignores the spaces added here.
    """
    tex = _TEX_INNER_MATH.sub(r"\\(\1\\)", _TEX_COMMENT.sub(_without_comment, tex))
    tex = " ".join(_TEX_MARKUP.sub(r"\g<0> ", tex).split())
    tex = _TEX_DOLLAR.sub(lambda match: {"$": r"\$", "\\": ""}.get(match[0], match[0]), tex)
    # In a cell, "\|" is how Markdown spells a single bar.
    return (tex.replace(r"\|", r"\Vert ").replace("|", r"\|") if in_cell else tex).strip()
