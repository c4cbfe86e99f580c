"""From files to bytes and text, within the size limit."""

import io
import json
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Protocol

from frostwork.encoding import autodetect_encoding, codec_name
from w3lib.encoding import html_to_unicode

from pithbench_corpora.compression import Bomb, Damaged, decompressed
from pithbench_corpora.page import CorpusError, UnreadablePage

# Six times the largest page of the public corpora. It counts bytes once decompressed.
MAX_PAGE_BYTES = 32_000_000
# Room for a page at the size limit, its escapes and its gold.
MAX_ROW_CHARS = 2 * MAX_PAGE_BYTES
OVER_LIMIT = f"is over the size limit of {MAX_PAGE_BYTES // 10**6} MB"
NOT_UNICODE = "is not UTF-8 or UTF-16 text; save the file as UTF-8"

READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, Damaged, Bomb)
_UNDECODED = re.compile("[\0\udc80-\udcff]")
_SAMPLE_BYTES = 1 << 18
# So few letters cannot tell the Latin code pages apart. The address of a Western site then makes
# the detector choose Windows-1252, which is by far the most common. If that changes
# more than one letter, the file is ambiguous.
_FEW_LETTERS = 20
_WESTERN_SITE = "http://example.us/"


class Readable(Protocol):
    """A file on disk or in an archive. As a string, it is its place."""

    @property
    def name(self) -> str: ...

    def open(self, mode: Literal["rb"], /) -> IO[bytes]: ...


@dataclass(frozen=True)
class InMemory:
    """Bytes that are read as a file's would be. `name` is their place."""

    name: str
    data: bytes

    def __str__(self) -> str:
        return self.name

    def open(self, mode: Literal["rb"], /) -> IO[bytes]:
        return io.BytesIO(self.data)


@contextmanager
def open_bytes(
    path: Readable, offset: int = 0, *, up_to_cut: bool = False
) -> Iterator[io.BufferedReader]:
    """A file's bytes, decompressed if they are compressed. Reading raises `READ_ERRORS`."""
    with path.open("rb") as file:
        if offset:
            file.seek(offset)
        with decompressed(file, up_to_cut=up_to_cut) as stream:
            yield stream


@contextmanager
def open_text(path: Readable, *, legacy: bool = False) -> Iterator[io.TextIOWrapper]:
    """A Unicode file's text, with any BOM and line ends. Check it with `is_undecoded`.

    With `legacy`, the file may also be in a code page, as spreadsheets and editors save it.
    """
    try:
        with open_bytes(path) as stream:
            encoding: str = json.detect_encoding(stream.peek(4)[:4])
            if legacy and encoding == "utf-8":
                encoding = _code_page(path)
            # Bad bytes are kept as escapes, so that the caller can name their line.
            with io.TextIOWrapper(stream, encoding, errors="surrogateescape") as text:
                yield text
    except UnicodeError as error:
        raise CorpusError(f"{path} {NOT_UNICODE}") from error
    except READ_ERRORS as error:
        raise CorpusError(cannot_read(path, error)) from error


def _code_page(path: Readable) -> str:
    """The encoding that a browser would see in the first lines that are not ASCII."""
    sample = bytearray()
    with open_bytes(path) as stream:
        while len(sample) < _SAMPLE_BYTES and (lines := stream.read(1 << 14)):
            lines += stream.readline(_SAMPLE_BYTES)
            sample += b"" if lines.isascii() else lines
    text = sample.decode(errors="replace")
    bad = text.count("\ufffd")
    # UTF-8 with a few bad bytes is damaged. Any code page would garble the rest of it.
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * bad:
        return "utf-8"
    hints = (_WESTERN_SITE if bad < _FEW_LETTERS else None, None)
    usual, other = (str(codec_name(autodetect_encoding(bytes(sample), url=u))) for u in hints)
    if len(set(sample.decode(usual, "replace")) - set(sample.decode(other, "replace"))) > 1:
        raise CorpusError(f"{path} may be in the encoding {usual} or {other}; save it as UTF-8")
    return usual


def file_name(name: str) -> str:
    """The file that an index names, whatever the locale and the system that wrote the index."""
    return os.fsdecode(name.replace("\\", "/").encode())


def named_file(folder: Path, name: str) -> Path:
    return folder / file_name(name)


def is_undecoded(text: str) -> bool:
    return _UNDECODED.search(text) is not None


def cannot_read(path: object, error: Exception) -> str:
    if isinstance(error, Bomb):
        return f"{path} is over the limit: {error}; if you trust it, unpack it"
    if isinstance(error, OSError) and error.strerror:
        return f"cannot read {path}: {error.strerror}; check the path and its permissions"
    return f"{path} is damaged ({error}); copy or download it again"


def decode_html(data: bytes, content_type: str | None = None) -> str:
    return html_to_unicode(content_type, data)[1]


def unix_lines(text: str) -> str:
    """HTML parsers read all line ends alike, so a page's fingerprint should too."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_page_bytes(path: Readable) -> bytes:
    try:
        with open_bytes(path) as stream:
            data = stream.read(MAX_PAGE_BYTES + 1)
    except READ_ERRORS as error:
        raise UnreadablePage(cannot_read(path, error)) from error
    if len(data) > MAX_PAGE_BYTES:
        refuse_oversized(str(path))
    return data


def read_verbatim(path: Path, content_type: str | None = None) -> str:
    """A page of a pinned corpus, with the line ends on which its figures were published."""
    return decode_html(read_page_bytes(path), content_type)


def read_utf8(path: Path) -> str:
    """A page that was stored as UTF-8, whatever it declares."""
    return read_verbatim(path, "text/html; charset=utf-8")


def refuse(problem: str) -> str:
    """Stands in for the `read` of a page that cannot be had."""
    raise UnreadablePage(problem)


def refuse_oversized(where: str) -> str:
    return refuse(f"{where} {OVER_LIMIT}; shorten the page or leave it out")
