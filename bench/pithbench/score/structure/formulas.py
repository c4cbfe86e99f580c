"""Formulas: finding their TeX in a tree or a text, and counting its copies in an output."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborNode

from pithbench.markup.markdown import has_tex_sign, may_be_tex
from pithbench.score.structure.units import Unit

_TEX_ATTRIBUTES = ("data-tex", "data-latex", "data-math", "alttext")
_RENDERED = (
    ":is(math, mjx-container, script[type^='math/tex'], img.latex, code.language-math, .katex, "
    ".math, .arithmatex, .mwe-math-element, [data-tex], [data-latex], [data-math])"
)
DELIMITED = re.compile(
    r"\\\(((?:[^\\]|\\[^()])++)\\\)|\\\[((?:[^\\]|\\[^][])++)\\\]|\$\$([^$]++)\$\$"
    r"|\$(?![\s$])([^$\n]++)(?<!\s)\$(?!\d)"
)
_ENVIRONMENT = re.compile(r"\\begin\{(\w+\*?)\}(?:(?!\\begin\{\1\}).){0,5000}?\\end\{\1\}", re.S)
_WRAPPED = re.compile(r"\{\\(?:display|text)style(.*)\}|\\displaystyle(.*)|`(.*)`", re.S)
_WORD = re.compile(r"[^\W\d]{2}")
_SHOWS_NOTHING = re.compile(r"\W*+(?:(?:begin|end)group\W*+)?")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_LETTER = r"[^\W\u2e80-\U0003ffff]"  # Han and kana touch a formula without a space.


def formula_unit(tex: str) -> Unit:
    """A converter that does not know TeX escapes it, so it is also read with that undone."""
    keys = dict.fromkeys(map(_dense, (tex, _ESCAPE.sub(r"\1", tex))))
    return Unit("formula", tex.strip(), tuple(keys), optional=not may_be_tex(tex))


def formula_elements(body: LexborNode) -> Iterator[tuple[LexborNode, str]]:
    """The outermost element of each formula, with its TeX, or "" if the markup has none."""
    inner: set[int] = set()
    for node in body.css(_RENDERED):
        if node.mem_id not in inner and (tex := _tex(node)) is not None:
            inner.update(part.mem_id for part in node.css(_RENDERED))
            yield node, tex


def formulas_in(text: str) -> Iterator[str]:
    """TeX between delimiters in plain text, as a page leaves it for MathJax."""
    if "$" not in text and "\\" not in text:
        return
    for match in DELIMITED.finditer(text):
        tex = match[match.lastindex or 0]
        if match[3] or match[4]:  # Dollars also stand for money, and in pairs for a price range.
            is_tex = has_tex_sign(tex.replace("=", "")) or bool(
                match[3] and ("=" in tex or not _WORD.search(tex))
            )
        else:
            is_tex = may_be_tex(tex)
        if is_tex and not _SHOWS_NOTHING.fullmatch(tex):
            yield tex
    for match in _ENVIRONMENT.finditer(DELIMITED.sub(" ", text)):
        yield match[0]


def match_formulas(gold: Sequence[Unit], output: Sequence[Unit], text: str) -> tuple[set[int], int]:
    """The indexes of the gold's formulas that are kept, and how many others the output has.

    Each copy too many spoils one. TeX without delimiters is looked for in `text`.
    """
    wanted = Counter(unit.keys[0] for unit in gold)
    copies = Counter(next((k for k in u.keys if k in wanted), None) for u in output)
    others = sum(not u.optional and not any(key in wanted for key in u.keys) for u in output)
    if missing := {str(key) for key in wanted if not copies[key] and has_tex_sign(str(key))}:
        copies.update(_bare_copies(missing, DELIMITED.sub("\0", text)))
    kept = set()
    left = {key: min(copies[key], 2 * count - copies[key]) for key, count in wanted.items()}
    for index, unit in sorted(enumerate(gold), key=lambda pair: pair[1].optional):
        if left[unit.keys[0]] > 0:
            left[unit.keys[0]] -= 1
            kept.add(index)
    return kept, others


def _bare_copies(keys: set[str], text: str) -> Counter[str]:
    """TeX that is run together with a letter, as with its own rendering, is no formula."""
    copies: Counter[str] = Counter()
    for version in dict.fromkeys([text, _ESCAPE.sub(r"\1", text)]):
        dense = "".join(version.split())
        for key in sorted(keys, key=lambda key: (-len(key), key)):
            if not copies[key] and key in dense:
                spaced = r"\s*".join(map(re.escape, key))
                version, copies[key] = re.subn(
                    f"(?<!{_LETTER}){spaced}(?!{_LETTER})", "\0", version
                )
    return copies


def _tex(node: LexborNode) -> str | None:
    """None if the element is no formula after all."""
    if node.tag in ("script", "code"):
        return node.text()
    if annotation := node.css_first("annotation[encoding*='tex' i]:not([encoding^='text'])"):
        return annotation.text()
    for part in node.css(", ".join(f"[{name}]" for name in _TEX_ATTRIBUTES)):
        return next(filter(None, map(part.attrs.get, _TEX_ATTRIBUTES)), "")
    if node.css_first("math, mjx-container, .katex"):
        return ""
    if node.css_first("script"):
        return None
    text = node.text().strip()
    if not text and (image := node.css_first("img[alt]")):
        return image.attrs.sget("alt")
    if match := DELIMITED.fullmatch(text):
        return match[match.lastindex or 0]
    if node.attrs.sget("class") == "math" and text[:1] + text[-1:] in ("$$", "()"):
        return text[1:-1].strip("$")
    # pandoc leaves bare TeX for KaTeX in `math inline` and `math display`.
    is_bare = node.css_first("[class*=inline], [class*=display]") and len(node.css("*")) == 1
    return text if is_bare or _ENVIRONMENT.fullmatch(text) else None


def _dense(tex: str) -> str:
    dense = "".join(tex.split())
    wrapped = _WRAPPED.fullmatch(dense)
    return wrapped[wrapped.lastindex or 0] if wrapped else dense
