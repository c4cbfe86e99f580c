"""Find the address of an image that waits for a script to load it."""

import re
from collections.abc import Mapping

_LAZY_ATTRIBUTE = re.compile(
    r"(?:data-)?(?!old-)(?:[a-z]+-)*(?:(?:lazy|orig|actual|real)?src(?:set)?|original(?:-set)?|lazy(?:load)?|echo)"
    r"|data-(?:url|image|img)(?:-?url)?"
)
_PLACEHOLDER = re.compile(
    r"data:|about:|#|.*\b(?:blank|spacer|placeholder|pixel|transparent|loading|lazy|1x1|gr[ae]y)"
    r"[\w.-]*\.(?:gif|png|svg|jpe?g)\b",
    re.IGNORECASE,
)
_LONGEST_PLACEHOLDER = 300
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+([0-9]+(?:\.[0-9]+)?)[wx])?")


def image_source(attrs: Mapping[str, str | None]) -> str | None:
    """The address that a reader would be shown: the lazy one, or else `src`, or else `srcset`."""
    source = (attrs.get("src") or "").strip()
    if attrs.get("data-src") is None and source and not _is_placeholder(source):
        return source
    # Single addresses come before sets.
    for name in sorted(attrs, key=lambda name: (name.endswith("set"), name != "data-src")):
        value = (attrs[name] or "").strip()
        if name != "src" and value and _LAZY_ATTRIBUTE.fullmatch(name):
            value = _largest(value) if name.endswith("set") else value
            if ("/" in value or "." in value) and "{" not in value and not _is_placeholder(value):
                return value
    return source or None


def _is_placeholder(address: str) -> bool:
    return _PLACEHOLDER.match(address[:_LONGEST_PLACEHOLDER]) is not None


def _largest(source_set: str) -> str:
    candidates: list[tuple[str, str]] = _CANDIDATE.findall(source_set.rstrip(", \t\n"))
    return max(candidates, key=lambda one: float(one[1] or 1), default=("", ""))[0]
