"""Append-only logs of raw replies: one per corpus, extractor and repeat.

Each line ends in a check of itself, its page's HTML and what produced it. So a damaged line costs
only its own page, and no reply passes for that of another extractor, repeat or page.
"""

import codecs
import json
import re
import zlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args, get_type_hints

from pithbench.runs.store.index import PageIndex
from pithbench.storage.files import Json, json_line, replacing
from pithbench_adapters import Reply

ABSENT = -1
# Quotes are escaped inside a JSON string, so this is found only where a line begins.
_START = b'{"id":'
_ID = re.compile(rb'\{"id":("(?:[^"\\]|\\.)*")')
_CHECK = b',"check":"%08x"}'
_CHECK_LENGTH = len(_CHECK % 0)
_STATUSES = get_args(get_type_hints(Reply)["status"])
_FORMAT_1_KEYS = {"id", "status", "text", "cpu_ms", "wall_ms", "error", "title", "author"}
_FORMAT_1_KEYS |= {"readerable"}


@dataclass(frozen=True)
class LogFile:
    """`origin` is a digest of what produces the replies. Format 1 wrote `unchecked` lines."""

    path: Path
    origin: str
    unchecked: bool

    def line(self, entry: Json, reply: Reply) -> bytes:
        """What is stored for a reply to the page of `entry`."""
        fields = {key: value for key, value in asdict(reply).items() if value is not None}
        body = json_line({"id": entry["id"]} | fields).removesuffix("}\n").encode()
        return body + self._check(body, entry["sha256"]) + b"\n"

    def accepts(self, line: bytes, page_sha256: str) -> bool:
        body, check = line[:-_CHECK_LENGTH], line[-_CHECK_LENGTH:]
        return check == self._check(body, page_sha256) or (self.unchecked and _is_format_1(line))

    def _check(self, body: bytes, page_sha256: str) -> bytes:
        return _CHECK % zlib.crc32(body, zlib.crc32(f"{self.origin}{page_sha256}".encode()))


def _is_format_1(line: bytes) -> bool:
    try:
        reply: dict[str, Any] = json.loads(line)
    except ValueError:
        return False
    is_whole = reply.get("status") in _STATUSES and isinstance(reply.get("text"), str)
    return is_whole and reply.keys() <= _FORMAT_1_KEYS


def parse_reply(line: bytes) -> Json:
    reply: Json = json.loads(line)
    reply.pop("check", None)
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
        self._offsets = array("q", [ABSENT]) * len(self._index)
        if not self.file.path.exists():
            return
        with self.file.path.open("rb") as stream:
            offset = 0
            for line in stream:
                start = max(0, line.rfind(_START))
                position = self._position(line[start:].rstrip()) if line.endswith(b"\n") else None
                if position is None or position in self:
                    self.damaged += not line.isspace()
                else:
                    self._offsets[position] = offset + start
                    self.damaged += line[:start] not in (b"", codecs.BOM_UTF8)
                offset += len(line)

    def __contains__(self, position: int) -> bool:
        return self._offsets[position] != ABSENT

    @property
    def missing(self) -> int:
        return self._offsets.count(ABSENT)

    def lines(self, positions: Iterable[int]) -> Iterator[bytes]:
        with self.file.path.open("rb") as stream:
            for position in positions:
                stream.seek(self._offsets[position])
                yield stream.readline()

    def mend(self) -> None:
        """Keep only the sound lines."""
        if self.damaged:
            with replacing(self.file.path) as stream:
                kept = self.lines(at for at in range(len(self._offsets)) if at in self)
                stream.writelines(line.decode() for line in kept)
            self.read()

    def _position(self, line: bytes) -> int | None:
        try:
            found = (match := _ID.match(line)) and self._index.find(json.loads(match[1].decode()))
        except ValueError:
            return None
        return found[0] if found and self.file.accepts(line, found[1]) else None
