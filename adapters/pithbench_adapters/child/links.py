"""Making links absolute, for those that cannot do it themselves."""

import contextlib
import re
from html.parser import HTMLParser
from urllib.parse import urljoin

from .driver import Page

_BASE_TAG = re.compile(r"<base\s[^<>]*>", re.IGNORECASE)
_FENCE = re.compile(r"[\s>*+-]*(`{3,}(?!.*`)|~{3,})")
_CODE_OR_TARGET = re.compile(r"`[^`]*`|\\.|\]\((?P<target>[^\s()<>]+)")


class _Bases(HTMLParser):
    href: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "base" and self.href is None:
            self.href = dict(attrs).get("href")


def base_url(page: Page) -> str | None:
    """The first `<base href>`, which an extract no longer holds, or else the page's address."""
    parser = _Bases()
    # Few pages have the tag, and those have it early. Parsing tells it from one in a comment.
    end = max((tag.end() for tag in _BASE_TAG.finditer(page.html)), default=0)
    with contextlib.suppress(AssertionError):  # Its way to refuse `<![unknown`.
        parser.feed(page.html[:end])
    return absolute(page.url or "", parser.href) if parser.href else page.url


def absolute(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip())
    except ValueError:  # One link that is no address must not cost the page.
        return link


def with_absolute_links(markdown: str, page: Page) -> str:
    """The same Markdown, but for the targets of inline links and images. Code stays as it is."""
    base = base_url(page)
    if not base:
        return markdown

    def resolved(found: re.Match[str]) -> str:
        target = found["target"]
        return f"]({absolute(base, target)}" if target and "://" not in target else found[0]

    lines = []
    open_fence = ""
    for line in markdown.split("\n"):
        fence = _FENCE.match(line)
        if fence and fence[1].startswith(open_fence):
            open_fence = "" if open_fence else fence[1]
        lines.append(line if open_fence or fence else _CODE_OR_TARGET.sub(resolved, line))
    return "\n".join(lines)
