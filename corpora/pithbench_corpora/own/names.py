"""What a file's name says about it."""

import unicodedata
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple


class Kind(Enum):
    PAGE = auto()
    GOLD = auto()
    LINES = auto()
    JSON = auto()
    WARC = auto()
    OTHER = auto()


_KINDS = {
    ".html": Kind.PAGE,
    ".htm": Kind.PAGE,
    ".xhtml": Kind.PAGE,
    ".txt": Kind.GOLD,
    ".jsonl": Kind.LINES,
    ".ndjson": Kind.LINES,
    ".json": Kind.JSON,
    ".warc": Kind.WARC,
}


class Name(NamedTuple):
    stem: str
    kind: Kind


def split(path: Path) -> Name:
    """For example, Story.HTML.gz is the page Story."""
    plain = Path(path.stem) if path.suffix.lower() == ".gz" else path
    return Name(as_text(plain.stem), _KINDS.get(plain.suffix.lower(), Kind.OTHER))


def as_text(name: str) -> str:
    """A file name as valid text, the same on systems that store accents apart."""
    stored = name.encode(errors="surrogateescape")
    return unicodedata.normalize("NFC", stored.decode(errors="backslashreplace"))
