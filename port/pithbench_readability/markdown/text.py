"""Keep a page's text and addresses from acting as markup."""

import re
from html import escape
from typing import Final

from ..dom.urls import scheme_of

# Markdown that turbohtml must not touch passes through it in hexadecimal, between two signs that no
# page needs. They are punctuation, as is that which they stand for, so emphasis is judged rightly.
_SIGN: Final = "\u2e0e"
_SEALED: Final = re.compile(f"{_SIGN}([0-9a-f]+){_SIGN}")
_EMPHASIS_TAG: Final = re.compile("<(?=/?(?:strong|em|s)>)")
_UNSAFE_SCHEMES: Final = frozenset({"javascript", "vbscript", "data"})

_TEX_COMMENT: Final = re.compile(r"(?<!\\)%.*\n")
_TEX_INNER_MATH: Final = re.compile(r"(?<!\\)\$([^$]*)(?<!\\)\$")
_TEX_DOLLAR: Final = re.compile(r"\\.|\\\Z|\$")
_TEX_MARKUP: Final = re.compile(r"<(?=[A-Za-z/!?])|\](?=\()|`(?=`)")


def seal(markdown: str) -> str:
    return f"{_SIGN}{markdown.encode().hex()}{_SIGN}"


def unseal(markdown: str) -> str:
    return _SEALED.sub(lambda match: bytes.fromhex(match[1]).decode(), markdown)


def prose(text: str) -> str:
    """Text as HTML. turbohtml would leave "$" and "|", which can make a formula or a table."""
    text = text.replace("&", "&amp;").replace("\xa0", " ").replace(_SIGN, "")
    if "<" in text:
        text = _EMPHASIS_TAG.sub(seal(r"\<"), text).replace("<", "&lt;")
    return text.replace("$", _DOLLAR).replace("|", _BAR)


def verbatim(text: str) -> str:
    """Code, or an attribute's value, as HTML."""
    text = text.replace(_SIGN, "")
    return escape(_EMPHASIS_TAG.sub(seal("<"), text) if "<" in text else text)


_DOLLAR, _BAR = seal(r"\$"), seal(r"\|")


def target(address: str | None) -> str | None:
    """An address as HTML, unless it is empty or carries a script or a whole file."""
    address = (address or "").strip()
    return (
        verbatim(address.replace("<", "%3C"))
        if address and scheme_of(address) not in _UNSAFE_SCHEMES
        else None
    )


def safe_tex(tex: str, *, in_cell: bool) -> str:
    """The same formula on one line, unable to close its dollars or to make a tag or a link.

    A reader that knows no formulas takes TeX for Markdown. TeX ignores the spaces added here.
    """
    tex = _TEX_INNER_MATH.sub(r"\\(\1\\)", _TEX_COMMENT.sub(" ", tex))
    tex = " ".join(_TEX_MARKUP.sub(r"\g<0> ", tex).split())
    tex = _TEX_DOLLAR.sub(lambda match: {"$": r"\$", "\\": ""}.get(match[0], match[0]), tex)
    # In a cell, "\|" is how Markdown spells a single bar.
    return (tex.replace(r"\|", r"\Vert ").replace("|", r"\|") if in_cell else tex).strip()
