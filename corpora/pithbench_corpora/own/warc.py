"""The HTML responses of a WARC file."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pithbench_corpora import files
from pithbench_corpora.own.ids import Ids
from pithbench_corpora.own.names import as_text
from pithbench_corpora.page import CorpusError, Page, Skipped, UnreadablePage

HTML_TYPES = ("text/html", "application/xhtml+xml")
CUT_OFF = "cut off by the end of the file"


def scan(path: Path, ids: Ids) -> Iterator[Page | Skipped]:
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    name = as_text(str(path))
    done = 0
    try:
        # Decompressed here, since warcio refuses a file that was gzipped as a whole.
        with files.open_bytes(path) as stream:
            # `read1` hands over the whole records that come just before a cut.
            for record in WARCIterator(SimpleNamespace(read=stream.read1)):
                yield _item(record, f"{name}, record {done + 1}", ids)
                done += 1
            # warcio takes a cut for the end of the file; reading on tells them apart.
            stream.read(1)
    except EOFError:
        yield Skipped(f"{name}, record {done + 1}", CUT_OFF)
    except ArchiveLoadFailed as error:
        raise CorpusError(
            f"{name}, record {done + 1} is not a WARC record; copy or download the file again"
        ) from error
    except files.READ_ERRORS as error:
        raise CorpusError(files.cannot_read(path, error)) from error


def _item(record: Any, where: str, ids: Ids) -> Page | Skipped:
    from warcio.bufferedreaders import ChunkedDataReader

    if record.length is None:
        return Skipped(where, CUT_OFF)
    if reason := _why_no_page(record):
        return Skipped(where, reason)
    url = record.rec_headers.get_header("WARC-Target-URI")
    if record.payload_length > files.MAX_PAGE_BYTES:
        return Page(ids.claim_numbered(url, where), partial(files.refuse_oversized, where), url)
    body = record.raw_stream.read()
    if len(body) < record.payload_length:
        return Skipped(where, CUT_OFF)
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
