"""A page stored by an XML serializer is swallowed by its first `<iframe/>` or `<script/>`.

HTML ignores the slash, and reads all that follows as the content of that element.
"""

import re
from typing import Final

from ..dom.survey import SourceEdit
from ..extract.attempt import Hooks

# What these hold is not shown, or is not read as markup.
_SWALLOWING: Final = (
    "script|style|iframe|textarea|title|noscript|noembed|noframes|xmp|template|select|object"
    "|video|audio|canvas|button"
)
# These only take in what follows them, which then has their link, emphasis or class.
_ENCLOSING: Final = "a|b|i|u|s|em|strong|span|code|sub|sup|div|p|ul|pre|nav|aside|form|h[1-6]"
_END: Final = r"""(?:/|\s(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+(?<=["'\s]/))>"""
_FLAGS: Final = re.IGNORECASE | re.ASCII
_SELF_CLOSED: Final = re.compile(f"<({_SWALLOWING}|{_SWALLOWING.upper()}){_END}")
_ANY_SELF_CLOSED: Final = re.compile(f"<({_ENCLOSING}){_END}")
_UNCLOSED_VOID: Final = re.compile(r"<(?:br|meta|link)\b[^<>]*+(?<!/)>")
_NEXT_TAG: Final = {tag: re.compile(rf"<(/?){tag}[\s/>]", _FLAGS) for tag in _SWALLOWING.split("|")}


def _close_tags(html: str) -> str:
    closed = _SELF_CLOSED.sub(_closed_unless_ended, html)
    # One slip in a page written by hand says nothing of its other tags.
    is_xml = len(closed) > len(html) or html.startswith(("<?xml", "\ufeff<?xml"))
    if is_xml and not _UNCLOSED_VOID.search(html):
        return _ANY_SELF_CLOSED.sub(r"\g<0></\1>", closed)
    return closed


def _closed_unless_ended(tag: re.Match[str]) -> str:
    """People also write `<script/>…</script>`, and mean what a browser reads."""
    following = _NEXT_TAG[tag[1].lower()].search(tag.string, tag.end())
    return tag[0] if following and following[1] else f"{tag[0]}</{tag[1]}>"


HOOKS = Hooks(
    source=(SourceEdit([*_SWALLOWING.split("|"), "?xml"], f"(?:{_END}|(?<=xml))", _close_tags),)
)
