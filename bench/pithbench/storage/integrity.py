"""Whether a file that scoring wrote is still as it was written."""

import codecs
import hashlib
import json
from collections.abc import Iterable, Iterator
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


def describe_damage(path: Path, pages: int) -> str:
    """What can be seen of the damage to a file that should hold a record for each of `pages`."""
    count = 0
    for count, line in enumerate(content_lines(path), 1):
        try:
            json.loads(line)["id"]
        except (ValueError, KeyError, TypeError):
            return f"{path}, line {count} is damaged"
    if count != pages:
        return f"{path} is damaged: it does not hold the run's {pages} pages"
    return f"{path} is damaged: it is not as it was written"
