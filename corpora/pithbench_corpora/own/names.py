"""What a file is, by its name or else by its first bytes."""

import re
import unicodedata
from enum import Enum, auto
from pathlib import PurePosixPath
from typing import NamedTuple

from pithbench_corpora import files


class Kind(Enum):
    PAGE = auto()
    MHTML = auto()
    MIRRORED = auto()
    GOLD = auto()
    MARKDOWN = auto()
    METADATA = auto()
    LINES = auto()
    JSON = auto()
    CSV = auto()
    PARQUET = auto()
    WARC = auto()
    ZIP = auto()
    TAR = auto()
    OTHER = auto()


PAGES = (Kind.PAGE, Kind.MHTML, Kind.MIRRORED)
TABLES = (Kind.LINES, Kind.JSON, Kind.CSV, Kind.PARQUET)
ARCHIVES = (Kind.ZIP, Kind.TAR)
METADATA_ENDING = ".gold.json"

_ENDINGS = {
    Kind.PAGE: (".html", ".htm", ".xhtml"),
    Kind.MHTML: (".mhtml", ".mht"),
    Kind.GOLD: (".txt",),
    Kind.MARKDOWN: (".md", ".markdown"),
    Kind.METADATA: (METADATA_ENDING,),
    Kind.LINES: (".jsonl", ".ndjson"),
    Kind.JSON: (".json",),
    Kind.CSV: (".csv", ".tsv"),
    Kind.PARQUET: (".parquet", ".pq"),
    Kind.WARC: (".warc",),
    Kind.ZIP: (".zip", ".wacz"),
    Kind.TAR: (".tar", ".tgz", ".tar.bz2", ".tar.xz"),
}
# wget keeps a query in the name, after "@" on Windows, and numbers a second copy.
_QUERY = re.compile(r"\?.*|@[^.]*=.*|%3F.*|\.\d+$", re.IGNORECASE | re.DOTALL)
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{0,9}~?$|~$", re.IGNORECASE)
# Sources, templates and backups also hold HTML, so other extensions are never looked into.
_SERVED = re.compile(r"\.([sxpj]?html?|xht|php\d?|aspx?|jsp[xa]?|jsf|cfml?|cgi|pl|do|action)", re.I)
# The tags by which browsers know HTML of no stated type, and others that may open a page.
_HTML_START = re.compile(
    r"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+"
    r"<(?:!doctype\s+html|html|head|body|title|meta|link|script|style|iframe|h[1-6]|div|font|table"
    r"|a|b|br|p|main|article|section|header|nav|center|frameset|base)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_SNIFFED_BYTES = 8192


class Name(NamedTuple):
    stem: str
    kind: Kind


def split(path: files.Readable) -> Name:
    """For example, Story.HTML.gz is the page Story."""
    name = _unzipped(path.name)
    lower = name[1:].lower()
    for kind, endings in _ENDINGS.items():
        for ending in endings:
            if lower.endswith(ending):
                return Name(as_text(name[: -len(ending)]), kind)
    return Name(as_text(name), Kind.OTHER)


def identify(path: files.Readable) -> Name:
    """Like `split`, but a file that a crawler named after its address is a page if it is HTML."""
    named, name = split(path), _unzipped(path.name)
    address = _QUERY.sub("", name)
    if named.kind is Kind.OTHER or (named.kind is not Kind.PAGE and address != name):
        extension = _EXTENSION.search(address)
        if (not extension or _SERVED.fullmatch(extension[0])) and _holds_html(path):
            return Name(as_text(name), Kind.MIRRORED)
    return named


def short_stem(name: Name) -> str:
    """The gold of about.php may be about.txt. That of about.php?id=3 may not."""
    path = PurePosixPath(name.stem)
    return path.stem if name.kind is Kind.MIRRORED and _SERVED.fullmatch(path.suffix) else name.stem


def as_text(name: str) -> str:
    """A file name as valid text, the same on systems that store accents apart."""
    stored = name.encode(errors="surrogateescape")
    return unicodedata.normalize("NFC", stored.decode(errors="backslashreplace"))


def _unzipped(name: str) -> str:
    return name[:-3] if name[1:].lower().endswith(".gz") else name


def _holds_html(path: files.Readable) -> bool:
    try:
        with files.open_bytes(path) as stream:
            start = stream.read(_SNIFFED_BYTES)
    except files.READ_ERRORS:
        return False
    return _HTML_START.match(files.decode_html(start, "text/html; charset=utf-8")) is not None
