"""Which site a page is from. Pages of one site share a template, so they are not independent."""

from functools import cache
from typing import Any


@cache
def _suffixes() -> Any:
    # The list that comes with the package, so nothing is downloaded.
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


def has_public_suffix(host: str) -> bool:
    """Whether a name ends in a top-level domain that exists."""
    return _suffixes().publicsuffix(host, accept_unknown=False) is not None


def site_of(address: str) -> str | None:
    """The registrable domain of an address or a host: news.bbc.co.uk belongs to bbc.co.uk."""
    import ada_url

    try:
        url = ada_url.URL(address if "://" in address else f"http://{address}")
    except ValueError:
        return None
    if url.host_type != ada_url.HostType.DEFAULT:
        return url.hostname
    # A bare word or a path where an address should be says nothing of the site.
    fallback = url.hostname if "://" in address else None
    return _suffixes().privatesuffix(url.hostname) or fallback or None
