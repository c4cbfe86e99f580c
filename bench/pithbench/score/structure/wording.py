"""The fair readings of an element's words.

An extractor may keep or drop a heading's "¶", a hidden "opens in a new tab" or a footnote's
number, and may give a formula as TeX or as it is displayed. Such parts are set between marks in
the tree, so that one call for an element's text gives every reading.
"""

import re

from selectolax.lexbor import LexborNode

from pithbench.score.text import letters_of

_EXTRA, _EXTRA_END, _SHOWN, _TEX, _TEX_END = map(chr, range(0xFDE0, 0xFDE5))
_EXTRAS = re.compile(f"{_EXTRA}[^{_EXTRA}{_EXTRA_END}]*{_EXTRA_END}")
_FORMULAS = re.compile(f"{_SHOWN}([^{_SHOWN}{_TEX}]*){_TEX}([^{_SHOWN}{_TEX_END}]*){_TEX_END}")
_MARKS = re.compile(f"[{_EXTRA}-{_TEX_END}]")
_ANY_FORMULA = "ƒ"

_NEVER_READ = "script, style, template"
_SELDOM_SHOWN = (
    "button, svg, noscript, select, rt, [hidden], [aria-hidden=true], [role=tooltip], "
    '[style*="display:none"], [style*="display: none"], [class*="sr-only"], [class*="hidden" i], '
    '[class*="screen-reader"], [class*="editsection"], [class*="icon" i], [class*="tooltip" i]'
)
_NOTE_OR_PERMALINK = re.compile(
    r"\W*+(?:\d{1,3}|[a-z]|(?:perma)?link\b.*|anchor)?\W*+", re.I | re.S
)


def mark_formula(node: LexborNode, tex: str) -> None:
    node.insert_before(_SHOWN)
    node.insert_after(f"{_TEX}{tex}{_TEX_END}")


def mark_extras(body: LexborNode) -> None:
    """Mark the parts that a reader does not see, or does not take for the text."""
    for node in body.css(_NEVER_READ):
        node.decompose()
    notes = [a for a in body.css('a[href*="#"]') if _NOTE_OR_PERMALINK.fullmatch(a.text())]
    for node in (*body.css(_SELDOM_SHOWN), *notes):
        if node.first_child is not None and node.tag != "body":
            node.insert_before(_EXTRA)
            node.insert_after(_EXTRA_END)


def readings(text: str) -> tuple[str, str, str, str]:
    """Marked text with TeX; then without extras; with formulas as shown; with any formula."""
    if text.isascii() or not _MARKS.search(text):
        return text, text, text, text
    core, removed = text, 1
    while removed:
        core, removed = _EXTRAS.subn("", core)
    return (
        _MARKS.sub("", _FORMULAS.sub(r"\2", text)),
        _MARKS.sub("", _FORMULAS.sub(r"\2", core)),
        _MARKS.sub("", _FORMULAS.sub(r"\1", text)),
        _MARKS.sub("", _FORMULAS.sub(_ANY_FORMULA, core)),
    )


def worded(node: LexborNode) -> tuple[str, tuple[str, ...]]:
    """An element's text to show, and the letters of each distinct reading that has any."""
    text = node.text()
    if text.isascii():
        return " ".join(text.split()), (own,) if (own := letters_of(text)) else ()
    texts = readings(text)
    letters = filter(None, map(letters_of, dict.fromkeys(texts)))
    return " ".join((texts[1].strip() or texts[0]).split()), tuple(dict.fromkeys(letters))


def without_formulas(text: str) -> str:
    return _MARKS.sub("", _FORMULAS.sub(" ", text))
