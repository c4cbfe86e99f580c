"""Markdown as the HTML that it stands for, so that equivalent spellings become one tree.

The parser is pulldown-cmark: CommonMark, with GitHub's tables, footnotes, task lists,
definition lists and dollar math. What it would misread is set aside first, with Unicode
noncharacters as marks.
"""

import re

import pyromark
from selectolax.lexbor import LexborHTMLParser

from pithbench.markup.document import BLOCK_TAGS, parse_page
from pithbench.markup.spans import VOID_TAGS
from pithbench_corpora import UnreadablePage

# Far above real use, and low enough that the tree of an output stays under a gigabyte.
MAX_ELEMENTS = 500_000

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_DEFINITION_LIST
)

_NO_TAG, _DOLLAR, _NEWLINE, _ROUND, _ROUND_END, _SQUARE, _SQUARE_END = map(
    chr, range(0xFDD0, 0xFDD7)
)
_UNWANTED = re.compile("[\ufdd0-\ufdef\ud800-\udfff]")
_RESTORED = {
    f"${_ROUND}": r"\(",
    f"{_ROUND_END}$": r"\)",
    f"$${_SQUARE}": r"\[",
    f"{_SQUARE_END}$$": r"\]",
    _NO_TAG: "",
    _DOLLAR: "$",
    _NEWLINE: "\n",
}

_FRONT_MATTER = re.compile(
    r"\s*(?:---[ \t]*\n[\w-]+:(?:.*\n)+?(?:---|\.\.\.)|\+\+\+\n[\w-]+ *=(?:.*\n)+?\+\+\+)[ \t]*$",
    re.MULTILINE,
)
_START_TAG = re.compile(r"<(?<!\]\(<)([a-zA-Z][\w-]*+)(?=\s*+/?>|\s([^<>=]*+=)?)")
_ANY_TAG = re.compile("<[a-zA-Z/]")
_END_TAG = re.compile(r"</([\w-]+)")
_NEED_NO_END = VOID_TAGS | {"p", "li", "dt", "dd", "tr", "td", "th", "thead", "tbody"}
_SWALLOWING = frozenset(["script", "style", "textarea", "title", "template", "plaintext", "xmp"])
# As in pandoc, a dollar before a digit ends no formula.
_PRICE = re.compile(r"\$(?<![\\$]\$)(?=\d)(?![^$`\n]*+(?<!\s)\$(?!\d))")
_DISPLAY_LINES = re.compile(r"^(\$\$|\\\[) *\n(?:(?!```|~~~|\$\$|\\[][]).+\n)+(\$\$|\\\]) *$", re.M)
_IN_BRACKETS = re.compile(
    r"\\(?<!\\\\)(?:\(((?:[^\\`\n]|\\[^()\n])++)\\\)|\[((?:[^\\`\n]|\\[^][\n]|\n(?!\n))++)\\\])"
)
_TEX_SIGN = re.compile(r"\\[a-zA-Z]{2}|\^|(?<!\\)_[{\d]|=")
_WORDY = re.compile(r"[^\W\d]{3}")

_MATH = re.compile(r'<span class="math math-(inline|display)">([^<]*)</span>')
_HEADING_ID = re.compile(r"\{ ?#[\w-]+ ?\}(?=</h\d>)")
_BEFORE_LINE = re.compile(rf"<(?=/?(?:br|{'|'.join(BLOCK_TAGS - {'td', 'th'})})[\s/>])", re.I)
_BEFORE_CELL = re.compile(r"<(?=t[dh][\s>])", re.I)
_BLANK_LINES = re.compile(r"\n\s*\n")


def parse_markdown(markdown: str) -> LexborHTMLParser:
    """Each formula is a `span.math`, with its delimiters. Raises UnreadablePage past the limits."""
    marked, may_have_html = _marked(markdown), bool(_ANY_TAG.search(markdown))
    html = _PARSER.html(marked)
    if html.count("<") - html.count("</") > MAX_ELEMENTS:
        raise UnreadablePage(f"the Markdown has more than {MAX_ELEMENTS:,} elements")
    html = _HEADING_ID.sub("", _MATH.sub(_delimited, html) if "$" in marked else html)
    for mark, original in _RESTORED.items():
        html = html.replace(mark, original)
    if may_have_html:  # The parser starts its own blocks on new lines.
        html = _BEFORE_LINE.sub("\n<", html)
    html = _BEFORE_CELL.sub(" <", html)
    tree = parse_page(f"<!doctype html><body>{html}", "Markdown", all_closed=not may_have_html)
    for label in tree.css("sup.footnote-reference, sup.footnote-definition-label"):
        label.decompose()
    return tree


def rendered_text(markdown: str) -> str:
    """What a reader of the rendered Markdown sees: no markup, link target or image."""
    return text_of(parse_markdown(markdown))


def text_of(tree: LexborHTMLParser) -> str:
    return _BLANK_LINES.sub("\n\n", tree.body.text() if tree.body else "").strip()


def has_tex_sign(text: str) -> bool:
    return bool(_TEX_SIGN.search(text))


def may_be_tex(text: str) -> bool:
    """False for plain words, such as those between two stray dollars."""
    return has_tex_sign(text) or not _WORDY.search(text)


def _marked(markdown: str) -> str:
    text = markdown if markdown.isascii() else _UNWANTED.sub("", markdown).removeprefix("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
    ended = {name.lower() for name in _END_TAG.findall(text)}

    def tag_or_text(tag: re.Match[str]) -> str:
        """The `<T>` of `List<T>` is a word of the text that nobody escaped."""
        name = tag[1].lower()
        is_tag = name in ended or name in _NEED_NO_END or (tag[2] and name not in _SWALLOWING)
        return tag[0] if is_tag else f"<{_NO_TAG}{tag[1]}"

    text = _START_TAG.sub(tag_or_text, text)
    head, end, tail = text.rpartition("-->")
    text = head + end + tail.replace("<!--", f"<{_NO_TAG}!--")
    if "$$" in text or "\\[" in text:
        # A line of a formula may look like a list item, or like the underline of a heading.
        text = _DISPLAY_LINES.sub(lambda block: block[0].replace("\n", _NEWLINE), text)
    return _IN_BRACKETS.sub(_in_dollars, _PRICE.sub(_DOLLAR, text))


def _in_dollars(match: re.Match[str]) -> str:
    r"""`\(…\)` and `\[…\]` are formulas, unless they read as escaped brackets."""
    inline, display = match.groups()
    if "](" in match[0] or "$" in match[0] or _in_link_target(match):
        return match[0]
    if inline:
        return f"${_ROUND}{inline}{_ROUND_END}$" if may_be_tex(inline) else match[0]
    is_tex = has_tex_sign(display) or display.startswith(_NEWLINE)
    return f"$${_SQUARE}{display}{_SQUARE_END}$$" if is_tex else match[0]


def _in_link_target(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - 300, 0) : match.start()]
    return bool(re.search(r"(?:\]\(|\]: |://)(?:[^\s)]|\\\))*\Z", before))


def _delimited(math: re.Match[str]) -> str:
    dollars = "$" if math[1] == "inline" else "$$"
    text = f"{dollars}{math[2]}{dollars}"
    if math[2].startswith(_ROUND) and not has_tex_sign(math[2]):
        text = f"({math[2][1:-1]})"  # It may as well be a pair of escaped brackets.
    return f'<span class="math">{text}</span>'
