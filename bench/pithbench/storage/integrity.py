"""Whether a file that scoring wrote is still as it was written."""

import codecs
import hashlib
import json
from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

CHECKSUM_LENGTH = 16


def checksum(lines: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for line in lines:
        digest.update(line + b"\n")
    return digest.hexdigest()[:CHECKSUM_LENGTH]


def content_lines(path: Path) -> Iterator[bytes]:
    """The lines without what a checkout or an editor may add: a BOM, line ends, blank lines."""
    if path.is_file():
        with path.open("rb") as stream:
            yield from filter(None, (line.removeprefix(codecs.BOM_UTF8).strip() for line in stream))


def flaw(path: Path, pages: int, keys: Collection[str], ids: Iterable[str] = ()) -> str | None:
    """What shows without a checksum. The file must have a record with `keys` for each of `ids`."""
    count = 0
    for count, (line, page_id) in enumerate(zip_longest(content_lines(path), ids), 1):
        if line is None:
            return _short(path, pages)
        try:
            record = json.loads(line)
            is_sound = record.keys() >= set(keys) and isinstance(record.get("id"), str)
        except (ValueError, AttributeError):
            is_sound = False
        if not is_sound:
            return f"{path}, line {count} is damaged"
        if page_id not in (None, record["id"]):
            return _short(path, pages)
    return None if count == pages else _short(path, pages)


def _short(path: Path, pages: int) -> str:
    return f"{path} is damaged: it does not hold the run's {pages} pages"
