"""MHTML: a page and its assets in one MIME message, as Chrome saves it."""

import codecs
import quopri
import re
from dataclasses import dataclass
from email.feedparser import BytesFeedParser
from email.message import Message
from functools import partial

from pithbench_corpora import files
from pithbench_corpora.own.pages.xhtml import HTML_TYPES
from pithbench_corpora.page import UnreadablePage

# Quoted-printable triples a page that is not in Latin letters.
MAX_READ_BYTES = 4 * files.MAX_PAGE_BYTES
MAX_PARTS_BEFORE = 10_000
_CHUNK_BYTES = 1 << 16
_LINE_END = re.compile(rb"\r\n?|\n")
_CODING = "Content-Transfer-Encoding"


@dataclass(frozen=True)
class Document:
    body: bytes
    content_type: str
    url: str | None
    is_whole: bool


def main_document(path: files.Readable) -> Document:
    """The page itself, without its frames. The assets that follow it are not read."""
    try:
        message, part, is_whole = _find(path)
    except (*files.READ_ERRORS, RecursionError) as error:
        raise UnreadablePage(files.cannot_read(path, error)) from error
    body = _body(part)
    if len(body) > files.MAX_PAGE_BYTES:
        files.refuse_oversized(str(path))
    location = message.get("Snapshot-Content-Location") or part.get("Content-Location", "")
    url = "".join(str(location).split())
    is_web = url.lower().startswith(("http://", "https://"))
    charset = part.get_content_charset()
    content_type = part.get_content_type() + (f"; charset={charset}" if charset else "")
    return Document(body, content_type, url if is_web else None, is_whole)


def _body(part: Message) -> bytes:
    """MIME allows spaces at the end of any line, which Python's decoders take for content."""
    coding = str(part.get(_CODING, "")).strip().lower()
    del part[_CODING]
    part[_CODING] = "binary" if coding == "quoted-printable" else coding
    body = part.get_payload(decode=True)
    assert isinstance(body, bytes)
    if coding != "quoted-printable":
        return body
    return quopri.decodestring(b"\n".join(line.rstrip(b" \t") for line in _LINE_END.split(body)))


def _find(path: files.Readable) -> tuple[Message, Message, bool]:
    """The message, its main part, and whether that part has its end."""
    parts: list[Message] = []

    def new_part() -> Message:
        parts.append(Message())
        return parts[-1]

    parser = BytesFeedParser(new_part)
    size = checked = 0
    with files.open_bytes(path) as stream:
        for chunk in iter(partial(stream.read, _CHUNK_BYTES), b""):
            parser.feed(chunk if size else chunk.removeprefix(codecs.BOM_UTF8).lstrip())
            # A part is complete once the next has begun.
            for part in parts[checked:-1]:
                checked += 1
                if _is_main(part, parts[0]):
                    return parts[0], part, True
            size += len(chunk)
            if size > MAX_READ_BYTES or checked > MAX_PARTS_BEFORE:
                files.refuse_oversized(str(path))
    message = parser.close()
    for part in parts[checked:]:
        if _is_main(part, message):
            return message, part, part is not parts[-1] or not message.defects
    raise UnreadablePage(f"{path} is not MHTML with a page in it; save the page again")


def _is_main(part: Message, message: Message) -> bool:
    start = message.get_param("start")
    is_start = not start or str(part.get("Content-ID", "")).strip("<> ") == str(start).strip("<> ")
    return is_start and part.get_content_type() in HTML_TYPES
