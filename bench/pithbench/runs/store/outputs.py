"""Append-only logs of raw replies: one per corpus, extractor and repeat.

Each line ends in a check of itself, its page's HTML and what produced it. So a damaged line costs
only its own page, and no reply passes for that of another extractor, repeat or page. Before
that stands `given`, a digest of the address and language that the extractor was told.
"""

import codecs
import json
import re
import zlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pithbench.markup.markdown import rendered_text
from pithbench.runs.store.entries import given_digest
from pithbench.runs.store.index import PageIndex
from pithbench.storage.files import Json, json_line, replacing
from pithbench.storage.older_runs import is_unchecked_reply
from pithbench_adapters import Reply

ABSENT, UNWANTED = -1, -2
# Quotes are escaped inside a JSON string, so this is found only where a line begins.
_START = b'{"id":'
_ID = re.compile(rb'\{"id":("(?:[^"\\]|\\.)*")')
_CHECK = b',"check":"%08x"}'
_CHECK_LENGTH = len(_CHECK % 0)
_GIVEN = re.compile(rb',"given":"(\w+)","check":"\w+"\}\s*$')


class RawText(NamedTuple):
    """An output or a gold as it was written."""

    text: str
    is_markdown: bool = False

    def rendered(self) -> str:
        """Raises UnreadablePage past the parser's limits."""
        return rendered_text(self.text) if self.is_markdown else self.text


@dataclass(frozen=True)
class LogFile:
    """`origin` is a digest of what produces the replies.

    An `unchecked` log may have lines with no check. A `sampled` one covers `PageIndex.repeated`.
    """

    path: Path
    origin: str
    unchecked: bool
    sampled: bool

    def line(self, entry: Json, url: str | None, reply: Reply) -> bytes:
        """What is stored for a reply to the page of `entry`, which has that `url`."""
        fields = {k: v for k, v in (vars(reply) | {"url": url}).items() if v is not None}
        fields["given"] = given_digest(entry)
        body = json_line({"id": entry["id"]} | fields).removesuffix("}\n").encode()
        return body + self._check(body, entry["sha256"]) + b"\n"

    def accepts(self, line: bytes, page_sha256: str) -> bool:
        body, check = line[:-_CHECK_LENGTH], line[-_CHECK_LENGTH:]
        is_checked = check == self._check(body, page_sha256)
        return is_checked or (self.unchecked and is_unchecked_reply(line))

    def _check(self, body: bytes, page_sha256: str) -> bytes:
        return _CHECK % zlib.crc32(body, zlib.crc32(f"{self.origin}{page_sha256}".encode()))


def stored_given(line: bytes) -> str | None:
    found = _GIVEN.match(line, max(0, line.rfind(b',"given":"')))
    return found[1].decode() if found else None


def parse_reply(line: bytes) -> Json:
    reply: Json = json.loads(line)
    reply.pop("check", None)
    reply.pop("given", None)
    return reply


def count_lines(path: Path) -> int:
    if not path.exists():
        return 0
    with path.open("rb") as stream:
        return sum(line.endswith(b"\n") for line in stream)


class Log:
    """Finds a log's sound lines by the page's position in the corpus, holding only offsets.

    `damaged` counts the other lines: torn, changed, repeated or foreign.
    """

    def __init__(self, file: LogFile, index: PageIndex) -> None:
        self.file = file
        self._index = index
        self.read()

    def read(self) -> None:
        """Look at the file as it is now."""
        self.damaged = 0
        self._offsets = array("q", [UNWANTED if self.file.sampled else ABSENT]) * len(self._index)
        for at in self._index.repeated if self.file.sampled else ():
            self._offsets[at] = ABSENT
        if not self.file.path.exists():
            return
        with self.file.path.open("rb") as stream:
            offset = 0
            for line in stream:
                start = max(0, line.rfind(_START))
                position = self._position(line[start:].rstrip()) if line.endswith(b"\n") else None
                if position is None or not self.lacks(position):
                    self.damaged += not line.isspace()
                else:
                    self._offsets[position] = offset + start
                    self.damaged += line[:start] not in (b"", codecs.BOM_UTF8)
                offset += len(line)

    def lacks(self, position: int) -> bool:
        return self._offsets[position] == ABSENT

    def forget(self, position: int) -> None:
        """Count the page's line as damaged, so that `mend` removes it."""
        self._offsets[position] = ABSENT
        self.damaged += 1

    @property
    def missing(self) -> int:
        return self._offsets.count(ABSENT)

    def lines(self, positions: Iterable[int]) -> Iterator[bytes]:
        """A page that has no line gets an empty one."""
        with self.file.path.open("rb") as stream:
            for offset in map(self._offsets.__getitem__, positions):
                stream.seek(max(0, offset))
                yield stream.readline() if offset >= 0 else b""

    def stored(self) -> Iterator[tuple[int, Json, bytes]]:
        """The position, entry and line of each page that has a line."""
        if self.file.path.exists():
            pairs = zip(self._index, self.lines(range(len(self._index))), strict=True)
            yield from ((at, entry, line) for at, (entry, line) in enumerate(pairs) if line)

    def mend(self) -> None:
        """Keep only the sound lines."""
        if self.damaged:
            with replacing(self.file.path) as stream:
                stream.writelines(line.decode() for _, _, line in self.stored())
            self.read()

    def _position(self, line: bytes) -> int | None:
        try:
            found = (match := _ID.match(line)) and self._index.find(json.loads(match[1].decode()))
        except ValueError:
            return None
        return found[0] if found and self.file.accepts(line, found[1]) else None
