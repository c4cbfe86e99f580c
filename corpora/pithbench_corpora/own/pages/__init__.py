"""From the bytes of one page, be it HTML, XHTML or MHTML, to the text that extractors get."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pithbench_corpora import files
from pithbench_corpora.compression import without_compression
from pithbench_corpora.own.archives import Source
from pithbench_corpora.own.names import Kind, read_start, split
from pithbench_corpora.own.pages import mhtml
from pithbench_corpora.own.pages.xhtml import XHTML_TYPE, as_html, media_type
from pithbench_corpora.page import TRUNCATED, Page, UnreadablePage

_HTML_NAME = re.compile(r"\.html?$", re.IGNORECASE)
_XHTML_NAME = re.compile(r"\.(xhtml|xht)$", re.IGNORECASE)
# The comments in which SingleFile, browsers and HTTrack say where a page came from.
_SAVED_FROM = re.compile(
    r"<!--\s*+(?:(?:Page saved with|Archive processed by) SingleFile\s++url: (https?://\S+)"
    r"|saved from url=\(\d{4}\)(https?://\S+?)\s*-->|Mirrored from (\S+) by HTTrack)"
)


def decode_page(data: bytes, content_type: str | None = None, *, is_xml: bool = False) -> str:
    """A user's page, decoded as a browser would."""
    text = files.unix_lines(files.decode_html(data, content_type))
    is_xml = is_xml or media_type(content_type or "") == XHTML_TYPE
    return as_html(text) if is_xml else text


def read_html(path: files.Readable) -> str:
    """One user's file, perhaps compressed, decoded as a browser would."""
    if split(path).kind is Kind.MHTML:
        saved = mhtml.main_document(path)
        return decode_page(saved.body, saved.content_type)
    return _decode_file(files.read_page_bytes(path), path.name)


def file_page(page_id: str, path: Source) -> Page:
    """The page in a file, with what the file says of itself."""
    if split(path).kind is not Kind.MHTML:
        return Page(page_id, _reader(path), _stated_address(path))
    try:
        saved = mhtml.main_document(path)
    except UnreadablePage as problem:
        return Page(page_id, partial(files.refuse, str(problem)))
    read = partial(decode_page, saved.body, saved.content_type)
    return Page(page_id, read, saved.url, tags={} if saved.is_whole else {TRUNCATED: "body"})


def _stated_address(path: Source) -> str | None:
    found = _SAVED_FROM.search(read_start(path))
    if not found:
        return None
    address = found[found.lastindex or 0]
    return address if "://" in address.partition("?")[0] else f"https://{address}"


def _decode_file(data: bytes, name: str) -> str:
    name = without_compression(name)
    # A mirror has lost each page's content type, of which a declaration is the only trace.
    is_declared = b"<?xml" in data[:16] and not _HTML_NAME.search(name)
    return decode_page(data, is_xml=is_declared or _XHTML_NAME.search(name) is not None)


def _reader(path: Source) -> Callable[[], str]:
    """Other processes cannot reach into an archive, so its pages carry their bytes."""
    if isinstance(path, Path):
        return partial(read_html, path)
    try:
        data = files.read_page_bytes(path)
    except UnreadablePage as problem:
        return partial(files.refuse, str(problem))
    return partial(_decode_file, data, path.name)
