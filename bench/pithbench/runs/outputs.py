"""Append-only logs of raw replies: one per corpus, extractor and repeat."""

import json
import os
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path

from pithbench.runs.files import Json, json_line, parse_line
from pithbench_adapters import Reply

ABSENT = -1


def append_reply(path: Path, page_id: str, reply: Reply) -> None:
    fields = {key: value for key, value in asdict(reply).items() if value is not None}
    with path.open("a", encoding="utf-8", newline="\n") as stream:
        stream.write(json_line({"id": page_id} | fields))


def whole_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each finished line with its offset. A torn last line is not one."""
    if not path.exists():
        return
    offset = 0
    with path.open("rb") as stream:
        for line in stream:
            if line.endswith(b"\n"):
                yield offset, line
            offset += len(line)


def drop_torn_line(path: Path) -> None:
    end = sum(len(line) for _, line in whole_lines(path))
    if path.exists() and path.stat().st_size > end:
        os.truncate(path, end)


class Log:
    """Finds a log's records by the page's position in the corpus, holding only offsets."""

    def __init__(self, path: Path, positions: Mapping[str, int]) -> None:
        self._path = path
        self._offsets = array("q", [ABSENT]) * len(positions)
        for number, (offset, line) in enumerate(whole_lines(path), 1):
            position = positions.get(parse_line(line, path, number)["id"])
            if position is not None:
                self._offsets[position] = offset

    def __contains__(self, position: int) -> bool:
        return self._offsets[position] != ABSENT

    def __len__(self) -> int:
        return len(self._offsets) - self._offsets.count(ABSENT)

    def __getitem__(self, position: int) -> Json:
        with self._path.open("rb") as stream:
            stream.seek(self._offsets[position])
            record: Json = json.loads(stream.readline())
        return record
