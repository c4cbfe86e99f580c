"""JSON Lines and whole files, written so that an interruption loses nothing."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from pithbench.errors import InputError
from pithbench_corpora.staging import staged

Json = dict[str, Any]

_LINES_AT_ONCE = 256
# With options, `json.dumps` makes an encoder for each call.
_compact = json.JSONEncoder(separators=(",", ":")).encode
_sorted = json.JSONEncoder(sort_keys=True).encode


def json_line(record: Json) -> str:
    return _compact(record) + "\n"


def parse_short_lines(lines: Iterable[bytes]) -> Iterator[Json]:
    """Parse lines that are known to be valid in batches, which is several times quicker."""
    rest = iter(lines)
    while batch := list(islice(rest, _LINES_AT_ONCE)):
        yield from json.loads(b"[" + b",".join(batch) + b"]")


def sha256(text: str | bytes) -> str:
    encoded = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
    return hashlib.sha256(encoded).hexdigest()


def fingerprint(values: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for value in values:
        digest.update(_sorted(value).encode() + b"\n")
    return digest.hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Write a text file of our own whole or not at all. For a user's file, see `writing`."""
    with staged(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
        yield stream


def read_lines(path: Path) -> Iterator[Json]:
    with path.open("rb") as stream:
        for number, line in enumerate(stream, 1):
            try:
                record = json.loads(line)
            except ValueError:
                record = None
            if isinstance(record, dict) and "id" in record:
                yield record
            elif line.strip():
                raise InputError(f"{path}, line {number} is damaged; restore the file or run again")
