"""Where a link leads."""

from urllib.parse import unquote

from ada_url import join_url
from selectolax.lexbor import LexborHTMLParser

# Stands in for an address that is not known, so that relative targets still compare.
_NOWHERE = "https://unknown.invalid/"


class Address:
    """A page's own address, and the base of its relative links."""

    def __init__(self, url: str | None, page: LexborHTMLParser | None = None) -> None:
        own = _joined(_NOWHERE, url or "") or _NOWHERE
        base = page.css_first("base[href]") if page else None
        self._base = (base and _joined(own, base.attrs.sget("href"))) or own
        self._here = {unquote(address).partition("#")[0] for address in (own, self._base)}
        self._targets: dict[str, str | None] = {}

    def target(self, href: str) -> str | None:
        """The absolute target. None for a script, and for a place on the page itself."""
        if href not in self._targets:
            self._targets[href] = self._resolve(href)
        return self._targets[href]

    def _resolve(self, href: str) -> str | None:
        if href.startswith("#") or not (joined := _joined(self._base, href)):
            return None
        target = unquote(joined)
        page, mark, _ = target.partition("#")
        if not href.strip() or target.startswith("javascript:") or (mark and page in self._here):
            return None
        return target.removeprefix(_NOWHERE[:-1])


def _joined(base: str, href: str) -> str | None:
    try:
        return join_url(base, href)
    except ValueError:
        return None
