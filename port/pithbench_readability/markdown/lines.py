"""Read a listing's lines as a browser shows them, less the line numbers and buttons."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Final

from selectolax.lexbor import LexborNode

_LINE_TAGS: Final = frozenset({"div", "p", "li", "tr", "pre"})
_LINE_CLASS: Final = re.compile(r"(?:(?<![a-z])line|codeLine(?:_\w{1,40})?|codeline)(?:\s|\Z)")
_GUTTER_CLASS: Final = re.compile(
    r"line[-_]?n[ou]|gutter|numbering|ln-n|blob-num|select-none|\b(?:lnt?|gl|lno|nums?)\b",
    re.IGNORECASE,
)
_GUTTER_STYLE: Final = re.compile("user-select: ?none|padding|margin-right")
_CONTROL_CLASS: Final = re.compile(r"copy(?!right)|clipboard|toolbar", re.IGNORECASE)
_COPY_LABEL: Final = re.compile(
    r"(?:copy|copied!?)(?: code| to clipboard)?|复制(?:代码)?", re.IGNORECASE
)
_MAX_CONTROL_LENGTH: Final = 40
_NUMBERS: Final = re.compile(r"[\s0-9.:|]*")
_UNSEEN_TAGS: Final = frozenset({"script", "style", "svg", "textarea", "template", "-comment"})
_LEADING_BLANK_LINES: Final = re.compile(r"\A(?:[ \t]*\n)+")


def read_lines(listing: LexborNode) -> str:
    parts = ["\n"]
    # Whether an element has just ended the line, so that a line break in the source is not another.
    just_ended = False
    pending: list[LexborNode | int] = [*listing.iter(include_text=True)]
    pending.reverse()
    while pending:
        node = pending.pop()
        if isinstance(node, int):
            # A line ends here that began at that part. An empty one is a blank line.
            if not parts[-1].endswith("\n") or len(parts) == node:
                parts.append("\n")
                just_ended = True
        elif (text := node.text_content) is not None or node.tag == "br":
            text = "\n" if text is None else text
            if just_ended and text.startswith("\n"):
                text = text[1:] if listing.tag == "pre" or text.strip() else ""
            just_ended = False
            parts += [text] if text else []
        elif not _is_trimming(node, attrs := node.attributes):
            is_block = node.tag in _LINE_TAGS
            if is_block and not parts[-1].endswith("\n"):
                parts.append("\n")
            if is_block or _is_line(attrs):
                pending.append(len(parts))
                just_ended = False
            children = node.iter(include_text=node.tag not in ("table", "tbody", "tr", "ol", "ul"))
            pending += list(children)[::-1]
    text = "".join(parts).replace("\xa0", " ").replace("\u200b", "")
    return _LEADING_BLANK_LINES.sub("", text).rstrip()


def _is_line(attrs: dict[str, str | None]) -> bool:
    if "data-line" in attrs or "data-selectable-paragraph" in attrs:
        return True
    classes, style = attrs.get("class") or "", attrs.get("style") or ""
    is_named = "ine" in classes and _LINE_CLASS.search(classes) is not None
    return is_named or "display:block" in style or "display: block" in style


@lru_cache
def _may_be_trimming(classes: str, style: str) -> bool:
    """A highlighter gives thousands of elements the same few classes."""
    is_gutter = _GUTTER_CLASS.search(classes) or _GUTTER_STYLE.search(style)
    return bool(is_gutter or _CONTROL_CLASS.search(classes))


def is_numbering(text: str) -> bool:
    """Whether it is nothing but numbers that count up."""
    words = text.split()
    if not words or not all(word.isdecimal() and len(word) < 10 for word in words):
        return False
    return all(int(second) == int(first) + 1 for first, second in pairwise(words))


def is_control(node: LexborNode) -> bool:
    """Whether it is a button, such as the one that copies the code."""
    attrs = node.attributes
    if node.tag in ("button", "clipboard-copy") or attrs.get("role") == "button":
        return True
    if node.tag not in ("div", "a", "span") or len(label := node.text()) > _MAX_CONTROL_LENGTH:
        return False
    is_named = _CONTROL_CLASS.search(attrs.get("class") or "") is not None
    return is_named or _COPY_LABEL.fullmatch(label.strip()) is not None


def _is_trimming(node: LexborNode, attrs: dict[str, str | None]) -> bool:
    if node.tag in _UNSEEN_TAGS or node.tag == "button":
        return True
    classes, style = attrs.get("class") or "", attrs.get("style") or ""
    if not _may_be_trimming(classes, style) and "aria-hidden" not in attrs:
        return False
    if _GUTTER_CLASS.search(classes) or _GUTTER_STYLE.search(style) or "aria-hidden" in attrs:
        return _NUMBERS.fullmatch(text := node.text()) is not None and bool(text.strip() or classes)
    # Inside a listing "copy" may be a command, so only a class tells.
    is_control_box = _CONTROL_CLASS.search(classes) and node.css_first("code") is None
    return (
        bool(is_control_box) and _COPY_LABEL.search(node.text()[:_MAX_CONTROL_LENGTH]) is not None
    )
