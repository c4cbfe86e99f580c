"""The addresses of a mirror's pages, which wget and HTTrack store as `host/path`."""

import os
import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import quote

from pithbench_corpora.compression import without_compression
from pithbench_corpora.own.archives import Source
from pithbench_corpora.own.names import as_text, read_start
from pithbench_corpora.sites import has_public_suffix, site_of

# A port follows ":", or on Windows "+" for wget, or "_" for HTTrack.
_HOST = re.compile(r"((?:[a-z0-9-]+\.)*[a-z0-9-]+)(?:[:+_](\d{2,5}))?")
_LOCAL = re.compile(r"localhost|(127\.\d+|10\.\d+|192\.168)\.\d+\.\d+")
_IP_ADDRESS = re.compile(r"\d+(\.\d+){3}")
_VERSION = re.compile(r"(^|\.)v?\d+\.")
# No one ends the name of an ordinary folder with these.
_PLAIN_SUFFIXES = ("com", "org", "net", "edu", "gov", "io", "example", "localhost")
_PRIVATE_SUFFIXES = ("example", "localhost", "test", "internal", "local", "lan")
_FILES_ASKED = 20
_START_BYTES = 1 << 18
# wget writes "?" as "@" on Windows, and may add ".html" to a query or a number to a second copy.
_NAME = re.compile(r"(?P<file>.*?)(?:(?:\?|%3F|@(?=[^.]*=))(?P<query>.*?)(?:\.html)?)?", re.DOTALL)
_COPY = re.compile(r"(?<=\.html)\.\d+$")
_KEPT_IN_ADDRESS = "%/:@!$&'()*+,;=?"


def folder_address(folder: Source, above: str | None, files: Iterable[Source]) -> str | None:
    """The address that a folder stands for, given that of the folder `above` it.

    `files` are those below it, and are read only if its name leaves a doubt.
    """
    name = as_text(folder.name or os.path.basename(os.path.abspath(str(folder))))  # noqa: PTH100, PTH119
    found = _HOST.fullmatch(name)
    # A crawl's own folder is often named after its site, and then holds that site's hosts.
    may_be_host = not above or (above.count("/") == 3 and site_of(above) == site_of(name))
    is_project = (folder / "hts-cache").is_dir()
    if found and may_be_host and not is_project and _is_host(found[1], found[2], files):
        host, port = found.groups()
        is_plain = _LOCAL.fullmatch(host) or (port and not port.endswith("443"))
        return f"{'http' if is_plain else 'https'}://{host}{f':{port}' if port else ''}/"
    return above and f"{above}{quote(name, _KEPT_IN_ADDRESS[:-1])}/"


def page_address(folder: str, file_name: str) -> str:
    """`folder` is the address of the page's folder, for which `index.html` stands."""
    name = _COPY.sub("", as_text(without_compression(file_name)))
    file, query = _NAME.fullmatch(name).groups()  # type: ignore[union-attr]
    path = ("" if file == "index.html" else file) + (f"?{query}" if query else "")
    return folder + quote(path, _KEPT_IN_ADDRESS)


def _is_host(host: str, port: str | None, files: Iterable[Source]) -> bool:
    """A name such as `pages.new` or `news.de` could be a host, so its files must bear that out."""
    labels = host.split(".")
    if host == "localhost" or _IP_ADDRESS.fullmatch(host):
        is_plain = bool(port or _LOCAL.fullmatch(host))
    elif len(labels) > 1 and (labels[-1] in _PRIVATE_SUFFIXES or has_public_suffix(host)):
        is_long = len(labels) > 2 and not _VERSION.search(host)
        is_plain = is_long or labels[0] == "www" or labels[-1] in _PLAIN_SUFFIXES
    else:
        return False
    named = re.compile(rf"(//|Mirrored from )(www\.)?{re.escape(host)}(?![\w.-])")
    return is_plain or any(
        path.name == "robots.txt" or named.search(read_start(path, _START_BYTES))
        for path in islice(files, _FILES_ASKED)
    )
