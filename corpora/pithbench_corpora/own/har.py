"""The pages of a HAR file, in which a browser logs all that it loaded."""

import base64
from collections.abc import Callable, Iterator
from functools import partial

import msgspec

from pithbench_corpora import files
from pithbench_corpora.own.ids import ClaimId, IfTaken
from pithbench_corpora.own.json_stream import JsonStream
from pithbench_corpora.own.names import as_text, starts_as_html
from pithbench_corpora.own.pages import decode_page
from pithbench_corpora.own.pages.xhtml import HTML_TYPES, media_type
from pithbench_corpora.own.tables.cells import clean
from pithbench_corpora.page import TRUNCATED, CorpusError, Page, Skipped

_REMEDY = "save the HAR file again"
# After "304 Not Modified", a browser logs the page from its cache.
_STATUSES = (200, 304)
# What browsers call a type that the server did not state.
_NO_TYPE = ("", "x-unknown", "application/x-unknown-content-type")


class _Message(msgspec.Struct, kw_only=True):
    headers: list[dict[str, object]] | None = None

    def header(self, name: str) -> str:
        found = (each for each in self.headers or () if str(each.get("name")).lower() == name)
        return str(next(found, {}).get("value", ""))


class _Request(_Message):
    url: str


class _Content(msgspec.Struct, rename="camel", frozen=True):
    mime_type: str | None = None
    text: str | None = None
    encoding: str | None = None
    size: float | None = None


class _Response(_Message):
    status: int
    content: _Content = _Content()


class _Entry(msgspec.Struct):
    request: _Request
    response: _Response
    resource_type: str | None = msgspec.field(name="_resourceType", default=None)


def scan(path: files.Readable, claim: ClaimId) -> Iterator[Page | Skipped]:
    name = as_text(str(path))
    with files.open_text(path) as file:
        stream = JsonStream(file, _REMEDY)
        if not (_enter(stream, "log", name) and _enter(stream, "entries", name)):
            raise CorpusError(f'{name} is no HAR file: it has no "log" of "entries"; {_REMEDY}')
        for number in stream.items():
            where = f"{name}, entry {number}"
            try:
                entry = msgspec.convert(stream.value(where), _Entry, strict=False)
            except (msgspec.ValidationError, UnicodeError):
                yield Skipped(where, "HAR entry without a request and a response")
            else:
                yield _item(entry, where, claim)


def _enter(stream: JsonStream, wanted: str, where: str) -> bool:
    """Move to the array or object that the next object holds under a key."""
    for key in stream.keys(where) if stream.peek() == "{" else ():
        if key == wanted:
            return stream.peek() in ("{", "[")
        stream.value(where)
    return False


def _item(entry: _Entry, where: str, claim: ClaimId) -> Page | Skipped:
    url, response, content = clean(entry.request.url), entry.response, entry.response.content
    # Chrome leaves the charset out of `mimeType`.
    content_type = response.header("content-type") or content.mime_type or ""
    if response.status not in _STATUSES:
        return Skipped(where, f"HTTP status {response.status}")
    if not url.lower().startswith(("http://", "https://")):
        return Skipped(where, "not an HTTP response")
    if media_type(content_type) not in (*HTML_TYPES, *_NO_TYPE):
        return Skipped(where, "not an HTML response")
    if {entry.resource_type or "", entry.request.header("sec-fetch-dest")} - {"", "document"}:
        return Skipped(where, "frame or fragment that a page loaded")
    if not content.text:
        return Skipped(where, "response without its body; save the HAR file with content")
    if (content.encoding or "").lower() == "base64":
        try:
            body = base64.b64decode(content.text)
        except ValueError:
            damaged = partial(files.refuse, f"{where} is not valid base64; {_REMEDY}")
            return Page(claim(url, where, IfTaken.NUMBER), damaged, url)
    else:
        # The browser has decoded this text, so what the page declares no longer holds.
        body = clean(content.text).encode()
        content_type = f"{media_type(content_type)}; charset=utf-8"
    read: Callable[[], str] = partial(decode_page, body, content_type)
    if len(body) > files.MAX_PAGE_BYTES:
        read = partial(files.refuse_oversized, where)
    elif media_type(content_type) in _NO_TYPE and not starts_as_html(read()):
        return Skipped(where, "not an HTML response")
    # Firefox keeps only the first megabyte of a body.
    is_cut = len(body) < (content.size or 0) and b"</html>" not in body[-4096:].lower()
    tags = {TRUNCATED: "body"} if is_cut else {}
    return Page(claim(url, where, IfTaken.NUMBER), read, url, tags=tags)
