"""Undo what HTTP did to a page, and notice if the page was cut off on the way."""

import io
import re
import sys
import zlib

from pithbench_corpora import files
from pithbench_corpora.own.pages import decode_page
from pithbench_corpora.own.warc.records import Record
from pithbench_corpora.page import UnreadablePage

# Some crawlers store the decoded body under the header that was sent.
_ALREADY_DECODED = re.compile(rb"\s*<|\xef\xbb\xbf|\xff\xfe|\xfe\xff")
_FIRST_CHUNK = re.compile(rb"[0-9a-fA-F]+ *(;.*)?\r\n")
_LAST_CHUNK = re.compile(rb"(^|\n)0+ *(;.*)?\r\n")
_TAIL_BYTES = 4096


def transferred(record: Record) -> tuple[bytes, bool]:
    """The body without its chunks, and whether its end is missing."""
    from warcio.bufferedreaders import ChunkedDataReader

    body, is_cut = record.body, False
    if "chunked" in record.http("Transfer-Encoding").lower():
        is_cut = bool(_FIRST_CHUNK.match(body)) and not _LAST_CHUNK.search(body[-_TAIL_BYTES:])
        body = ChunkedDataReader(io.BytesIO(body)).read()
    elif re.fullmatch(r"[0-9]{1,18}", length := record.http("Content-Length").strip()):
        # Crawlers that rewrite a page keep its old length, so a page with its end is whole.
        is_cut = len(body) < int(length) and b"</html>" not in body[-_TAIL_BYTES:].lower()
    if codings := _codings(body, record.http("Content-Encoding")):
        is_cut = _lacks_end(body, codings[-1])
    return body, is_cut


def decode(body: bytes, content_type: str, content_encoding: str, where: str) -> str:
    # Unlike warcio's, urllib3's decoders stop at a given size, and know brotli and zstd.
    from urllib3 import HTTPResponse
    from urllib3.exceptions import DecodeError

    if codings := _codings(body, content_encoding):
        damaged = UnreadablePage(
            f"{where} cannot be decoded as {content_encoding!r}; fetch the page again"
        )
        if not set(codings) <= set(HTTPResponse.CONTENT_DECODERS):
            raise damaged
        headers = {"Content-Encoding": ",".join(codings)}
        try:
            response = HTTPResponse(io.BytesIO(body), headers, preload_content=False)
            body = response.read(files.MAX_PAGE_BYTES + 1)
        except DecodeError as error:
            raise damaged from error
    if len(body) > files.MAX_PAGE_BYTES:
        files.refuse_oversized(where)
    return decode_page(body, content_type)


def _codings(body: bytes, content_encoding: str) -> list[str]:
    """The compressions that `body` still has, the outermost last."""
    stated = (coding.strip() for coding in content_encoding.lower().split(","))
    codings = [coding for coding in stated if coding not in ("", "identity")]
    return [] if _ALREADY_DECODED.match(body) else codings


def _lacks_end(body: bytes, coding: str) -> bool:
    """urllib3 gives what there is of a cut stream, and does not say so."""
    import brotli

    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    most = files.MAX_PAGE_BYTES + 1
    try:
        if coding == "br":
            stream = brotli.Decompressor()
            size = len(stream.process(body, output_buffer_limit=most))
            return size < most and not stream.is_finished()
        if coding == "zstd":
            stream = zstd.ZstdDecompressor()
        elif coding in ("gzip", "x-gzip", "deflate"):
            # Servers send "deflate" both with zlib's header and without it.
            is_bare = coding == "deflate" and int.from_bytes(body[:2]) % 31 != 0
            stream = zlib.decompressobj(-zlib.MAX_WBITS if is_bare else 32 + zlib.MAX_WBITS)
        else:
            return False
        return len(stream.decompress(body, most)) < most and not stream.eof
    except (zlib.error, brotli.error, zstd.ZstdError):
        # Reading the page reports that.
        return False
