"""Strings as JavaScript sees them. Every threshold of Readability was set in these terms."""

import re
from typing import Final

# Unlike str.isspace, this holds the byte-order mark and lacks U+001C to U+001F and U+0085.
WHITESPACE: Final = (
    " \n\t\r\f\v\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
SPACE: Final = f"[{WHITESPACE}]"
NON_SPACE: Final = f"[^{WHITESPACE}]"

_SPACES: Final = re.compile(f"{SPACE}+")
_LONG_SPACES: Final = re.compile(f"{SPACE}{SPACE}+")


def trim(text: str) -> str:
    # Stripping given characters is slow, and Python's own whitespace differs in only six.
    stripped = text.strip()
    if not text.isascii():
        if "\ufeff" in text or "\x85" in text:
            return text.strip(WHITESPACE)
    elif len(stripped) == len(text):
        return text
    is_odd = "\x1c" in text or "\x1d" in text or "\x1e" in text or "\x1f" in text
    return text.strip(WHITESPACE) if is_odd else stripped


def normalize(text: str) -> str:
    """Trim, and shorten each run of whitespace to one character."""
    text = trim(text)
    # The only printable whitespace is the space, so most text needs no regex.
    if text.isprintable() and "  " not in text:
        return text
    return _LONG_SPACES.sub(" ", text)


def split(text: str) -> list[str]:
    """Split at whitespace. An empty text, or whitespace at an end, gives an empty item."""
    return _SPACES.split(text)


def length(text: str) -> int:
    """The length in UTF-16 code units."""
    if text.isascii():
        return len(text)
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
