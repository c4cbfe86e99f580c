"""The whole records of a WARC stream, and the offsets from which a file can be read."""

import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pithbench_corpora import files
from pithbench_corpora.compression import GZIP_MAGIC, Damaged

DAMAGE = (EOFError, Damaged)
_CHUNK_BYTES = 1 << 16


@dataclass(frozen=True)
class Record:
    """`body` goes up to just past the size limit. `continued` says that a 1xx status came first.

    A record `overruns` if it does not end where its length says, as after an edit of the file.
    """

    offset: int
    kind: str
    warc_headers: Any
    http_headers: Any
    body: bytes
    continued: bool
    overruns: bool

    def warc(self, name: str) -> str:
        return str(self.warc_headers.get_header(name, "")).strip()

    def http(self, name: str) -> str:
        return str(self.http_headers.get_header(name, "")) if self.http_headers else ""

    @property
    def status(self) -> str | None:
        return str(self.http_headers.get_statuscode()) if self.http_headers else None

    @property
    def content_types(self) -> list[str]:
        """A server may send several, on lines of their own or joined by commas."""
        if self.kind == "resource":
            sent = [self.warc("Content-Type")]
        else:
            headers = self.http_headers.headers if self.http_headers else ()
            sent = [value for name, value in headers if name.lower() == "content-type"]
        stated = [each for value in sent for each in value.split(",") if each.strip()]
        return stated or [self.warc("WARC-Identified-Payload-Type")]


def read_records(stream: io.BufferedIOBase) -> Iterator[Record]:
    """Each whole record. A cut or a record that cannot be parsed raises one of `DAMAGE`."""
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    start = stream.tell()
    # Unlike `read`, `read1` hands over what comes just before a cut in compressed data.
    records = WARCIterator(SimpleNamespace(read=stream.read1))
    records.INC_RECORD = ""  # What warcio would print for a record that overruns.
    try:
        for record in records:
            content, http = record.raw_stream, record.http_headers
            while http and http.get_statuscode().startswith("1") and content.limit:
                http = records.loader.http_parser.parse(content)
            body = content.read(files.MAX_PAGE_BYTES + 1)
            while content.read(files.MAX_PAGE_BYTES):
                pass
            if not record.rec_headers.get_header("Content-Length") or content.limit:
                raise EOFError
            continued = http is not record.http_headers
            offset, flaws = records.offset, records.err_count
            read = partial(
                Record, offset, record.rec_type, record.rec_headers, http, body, continued
            )
            try:
                records.read_to_end()
            except DAMAGE:
                yield read(overruns=False)  # Damage just after a record leaves it whole.
                raise
            yield read(overruns=records.err_count > flaws)
    # An AttributeError is how warcio meets a response that lacks its address.
    except (ArchiveLoadFailed, AttributeError) as error:
        raise EOFError from error
    # warcio takes a cut inside a record's headers for the end of the file.
    if stream.read(1) or records.offset < stream.tell() - start:
        raise EOFError


class SeekPoints:
    """Turns rising offsets in a file's decompressed bytes into offsets from which to read it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._decompressed = self._stored = 0
        self._member = zlib.decompressobj(wbits=31)
        with path.open("rb") as file:
            self._start = file.read(4)

    def at(self, offset: int) -> int | None:
        """None if `offset` lies inside a gzip member, or the file is compressed in another way."""
        if not self._start.startswith(GZIP_MAGIC):
            return offset if self._start == b"WARC" else None
        with self._path.open("rb") as file:
            while self._decompressed <= offset:
                if self._member.eof:
                    if self._decompressed == offset:
                        return self._stored
                    self._member = zlib.decompressobj(wbits=31)
                file.seek(self._stored)
                if not (chunk := file.read(_CHUNK_BYTES)):
                    break
                try:
                    self._decompressed += len(self._member.decompress(chunk, 16 * _CHUNK_BYTES))
                except zlib.error:
                    break
                member = self._member
                rest = member.unused_data if member.eof else member.unconsumed_tail
                self._stored += len(chunk) - len(rest)
        return None
