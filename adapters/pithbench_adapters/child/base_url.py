"""The address that a page's links are relative to, which an extract of the page no longer says."""

import contextlib
import re
from html.parser import HTMLParser

from .converters import absolute
from .driver import Page

_BASE_TAG = re.compile(r"<base\s[^<>]*>", re.IGNORECASE)


class _Bases(HTMLParser):
    href: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "base" and self.href is None:
            self.href = dict(attrs).get("href")


def base_url(page: Page) -> str | None:
    """The first `<base href>`, or else the page's own address."""
    parser = _Bases()
    # Few pages have the tag, and those have it early. Parsing tells it from one in a comment.
    end = max((tag.end() for tag in _BASE_TAG.finditer(page.html)), default=0)
    with contextlib.suppress(AssertionError):  # Its way to refuse `<![unknown`.
        parser.feed(page.html[:end])
    return absolute(page.url or "", parser.href) if parser.href else page.url
