"""The HTML responses of a WARC file."""

import gzip
import io
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pithbench_corpora import files
from pithbench_corpora.own.ids import Ids
from pithbench_corpora.own.names import as_text
from pithbench_corpora.page import Page, Skipped, UnreadablePage

HTML_TYPES = ("text/html", "application/xhtml+xml")
DAMAGED = "WARC file cut off or damaged, and not read past that point"


def scan(path: Path, ids: Ids) -> Iterator[Page | Skipped]:
    """An interrupted crawl leaves a file that ends mid-record. Its whole records still count."""
    from warcio.exceptions import ArchiveLoadFailed

    name = as_text(str(path))
    number = 1
    # Decompressed here, since warcio refuses a file that was gzipped as a whole.
    with files.open_bytes(path) as stream:
        try:
            for record, body in _records(stream):
                yield _item(record, body, f"{name}, record {number}", ids)
                number += 1
        except (ArchiveLoadFailed, EOFError, gzip.BadGzipFile, zlib.error):
            yield Skipped(f"{name}, record {number}", DAMAGED)


def _records(stream: io.BufferedIOBase) -> Iterator[tuple[Any, bytes]]:
    """Each whole record, with its body up to just past the size limit. A cut is an EOFError."""
    from warcio.archiveiterator import WARCIterator

    # Unlike `read`, `read1` hands over what comes just before a cut in gzip data.
    records = WARCIterator(SimpleNamespace(read=stream.read1))
    try:
        for record in records:
            body = record.raw_stream.read(files.MAX_PAGE_BYTES + 1)
            while record.raw_stream.read(files.MAX_PAGE_BYTES):
                pass
            if not record.rec_headers.get_header("Content-Length") or record.raw_stream.limit:
                raise EOFError
            yield record, body
    except AttributeError as error:  # How warcio meets a response that lacks its address.
        raise EOFError from error
    # warcio takes a cut inside a record's headers for the end of the file.
    if stream.read(1) or records.offset < stream.tell():
        raise EOFError


def _item(record: Any, body: bytes, where: str, ids: Ids) -> Page | Skipped:
    from warcio.bufferedreaders import ChunkedDataReader

    if reason := _why_no_page(record):
        return Skipped(where, reason)
    url = record.rec_headers.get_header("WARC-Target-URI")
    if len(body) > files.MAX_PAGE_BYTES:
        return Page(ids.claim_numbered(url, where), partial(files.refuse_oversized, where), url)
    header = record.http_headers.get_header
    if "chunked" in header("Transfer-Encoding", "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    read = partial(_decode, body, header("Content-Type"), header("Content-Encoding", ""), where)
    return Page(ids.claim_numbered(url, where), read, url)


def _why_no_page(record: Any) -> str | None:
    if record.rec_type != "response":
        return f"WARC {record.rec_type} record"
    if not record.http_headers:
        return "not an HTTP response"
    status = record.http_headers.get_statuscode()
    if status != "200":
        return f"HTTP status {status}"
    sniffed = record.rec_headers.get_header("WARC-Identified-Payload-Type", "")
    content_type = record.http_headers.get_header("Content-Type") or sniffed
    is_html = content_type.partition(";")[0].strip().lower() in HTML_TYPES
    return None if is_html else "not an HTML response"


def _decode(body: bytes, content_type: str | None, content_encoding: str, where: str) -> str:
    # Unlike warcio's, urllib3's decoders stop at a given size, and know brotli and zstd.
    from urllib3 import HTTPResponse
    from urllib3.exceptions import DecodeError

    codings = {coding.strip() for coding in content_encoding.lower().split(",")}
    # Some crawlers store the decoded body under the header that was sent.
    if codings - {"", "identity"} and not body.lstrip().startswith(b"<"):
        damaged = UnreadablePage(
            f"{where} cannot be decoded as {content_encoding!r}; fetch the page again"
        )
        if not codings <= set(HTTPResponse.CONTENT_DECODERS):
            raise damaged
        headers = {"Content-Encoding": content_encoding}
        try:
            response = HTTPResponse(io.BytesIO(body), headers, preload_content=False)
            body = response.read(files.MAX_PAGE_BYTES + 1)
        except DecodeError as error:
            raise damaged from error
    if len(body) > files.MAX_PAGE_BYTES:
        files.refuse_oversized(where)
    return files.unix_lines(files.decode_html(body, content_type))
