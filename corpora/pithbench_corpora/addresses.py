"""Knowing a page by its address, when a new crawl has changed its bytes."""

import hashlib
import re
from urllib.parse import unquote

_DIGEST_LENGTH = 12
_ADDRESS = re.compile(
    r"(?:[a-z]+://)?(?:www\.)?([^/?#]*?)(?::80|:443)?(/[^?#]*)?(?:\?([^#]*))?(#.*)?",
    re.IGNORECASE | re.DOTALL,
)
_TRACKING = ("utm_", "fbclid=", "gclid=", "msclkid=")


def address_digest(url: str) -> str:
    """The same whatever the scheme, `www.`, last slash, tracking parameters and anchor.

    Models and runs store it, so it must never change.
    """
    found = _ADDRESS.fullmatch(url.strip())
    assert found  # Every part of the pattern is optional.
    host, path, query, fragment = found.groups("")
    parameters = sorted(p for p in query.split("&") if p and not p.lower().startswith(_TRACKING))
    route = fragment if fragment.startswith(("#/", "#!")) else ""
    address = unquote(f"{host.lower()}{path.rstrip('/')}?{'&'.join(parameters)}{route}")
    return hashlib.sha256(address.encode("utf-8", "surrogatepass")).hexdigest()[:_DIGEST_LENGTH]
