"""Whether markup hides an element. Inline styles are read as jsdom reads them."""

import re
from collections.abc import Iterator, Mapping
from typing import Final

from .jstext import trim

_CSS_TOKEN: Final = re.compile(
    r"""/\*.*?(?:\*/|\Z)|"[^"]*"?|'[^']*'?|[^;"'()\[\]{}/]+|.""", re.DOTALL
)
_CLOSER: Final = {"(": ")", "[": "]", "{": "}"}

# An invalid value does not override an earlier one, so the valid ones must be known.
_ANY_PROPERTY: Final = r"inherit|initial|unset|revert|revert-layer|(?>.*?var\().*"
_VALID: Final = {
    "visibility": re.compile(f"visible|hidden|collapse|{_ANY_PROPERTY}"),
    "display": re.compile(
        r"none|contents|(?:(?:block|inline|run-in|flow|flow-root|list-item|flex|grid|table|ruby)"
        r"(?: +|\Z))+|inline-(?:block|flex|grid|table|list-item)|(?:table|ruby)-[a-z-]+"
        r"|-(?:webkit|moz)-(?:inline-)?(?:box|flex|stack)|-ms-(?:inline-flexbox|(?:inline-)?grid)"
        rf"|{_ANY_PROPERTY}"
    ),
}


def hiding_attribute(attrs: Mapping[str, str | None], classes: str) -> str | None:
    """The attribute that hides an element, if any."""
    if "hidden" in attrs:
        return "hidden"
    # Wikipedia hides the image of a formula from screen readers only.
    if attrs.get("aria-hidden") == "true" and "fallback-image" not in classes:
        return "aria-hidden"
    return None


def hiding_style(style: str) -> str | None:
    """The declaration by which an inline style hides an element, if any."""
    for name, value in (("display", "none"), ("visibility", "hidden")):
        if declares(style, name, value):
            return f"{name}: {value}"
    return None


def declares(style: str, name: str, value: str) -> bool:
    """Whether an inline style leaves `display` or `visibility` at this value."""
    if name not in style or value not in style.lower():
        return False
    current = None
    for declaration in _declarations(style):
        declared_name, _, rest = declaration.partition(":")
        declared, important, _ = rest.partition("!")
        declared = trim(declared).lower()
        if declared_name.strip() == name and _VALID[name].fullmatch(declared):
            current = declared
            if important:
                break
    return current == value


def _declarations(style: str) -> Iterator[str]:
    """Cut at the semicolons outside strings and brackets, and drop comments."""
    parts: list[str] = []
    closers: list[str] = []
    for token in _CSS_TOKEN.findall(style):
        if token == ";" and not closers:
            yield "".join(parts)
            parts = []
        elif not token.startswith("/*"):
            parts.append(token)
            if token in _CLOSER:
                closers.append(_CLOSER[token])
            elif closers and token == closers[-1]:
                closers.pop()
    yield "".join(parts)
