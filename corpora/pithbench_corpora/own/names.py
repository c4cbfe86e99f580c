"""What a file is, by its name or else by its first bytes."""

import re
import unicodedata
from enum import Enum
from pathlib import PurePosixPath
from typing import NamedTuple

from pithbench_corpora import files
from pithbench_corpora.compression import without_compression

METADATA_ENDING = ".gold.json"


class Kind(Enum):
    """Each kind, with the endings of its names. The first that matches a name counts."""

    PAGE = (".html", ".htm", ".xhtml")
    MHTML = (".mhtml", ".mht")
    MIRRORED = None  # A page that only its first bytes show to be one.
    GOLD = (".txt",)
    MARKDOWN = (".md", ".markdown")
    METADATA = (METADATA_ENDING,)
    LINES = (".jsonl", ".ndjson", ".jl", ".jsonlines")
    JSON = (".json",)
    CSV = (".csv", ".tsv")
    PARQUET = (".parquet", ".pq")
    WARC = (".warc",)
    HAR = (".har",)
    ZIP = (".zip", ".wacz")
    TAR = (".tar", ".tgz", ".tbz2", ".txz", ".tzst")
    OTHER = ()


PAGES = (Kind.PAGE, Kind.MHTML, Kind.MIRRORED)
TABLES = (Kind.LINES, Kind.JSON, Kind.CSV, Kind.PARQUET)
ARCHIVES = (Kind.ZIP, Kind.TAR)
CRAWLS = (Kind.WARC, Kind.HAR)

# wget keeps a query in the name, after "@" on Windows, and numbers a second copy.
_QUERY = re.compile(r"\?.*|@[^.]*=.*|%3F.*|\.\d+$", re.IGNORECASE | re.DOTALL)
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]{0,9}~?$|~$", re.IGNORECASE)
_SERVED = re.compile(r"\.([sxpj]?html?|xht|php\d?|aspx?|jsp[xa]?|jsf|cfml?|cgi|pl|do|action)", re.I)
# Templates and backups hold HTML too, but no server sent them.
_NEVER_SERVED = re.compile(
    r".*~|\.(orig|bak|backup|old|save|swp|tmp|part|crdownload|download|in|inc|dist|tpl|tmpl"
    r"|template|j2|jinja2?|erb|ejs|hbs|handlebars|mustache|liquid|njk|twig|vue|svelte|astro"
    r"|cshtml|razor|gohtml|ftl|vm|mako)",
    re.IGNORECASE,
)
# The first tag, after any declaration and comments.
_FIRST_TAG = re.compile(
    r"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype\s+(?=html))?(\w+)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_DOCUMENT_TAGS = frozenset(["html", "head", "body", "title", "meta"])
# With the tags by which browsers know HTML of no stated type, and others that may open a page.
_OPENING_TAGS = _DOCUMENT_TAGS.union(
    "link script style iframe h1 h2 h3 h4 h5 h6 div font table a b br p main article section "  # noqa: SIM905
    "header nav center frameset base".split()
)
_SNIFFED_BYTES = 8192


class Name(NamedTuple):
    stem: str
    kind: Kind


def split(path: files.Readable) -> Name:
    """For example, Story.HTML.gz is the page Story."""
    name = without_compression(path.name)
    lower = name[1:].lower()
    for kind in Kind:
        for ending in kind.value or ():
            if lower.endswith(ending):
                return Name(as_text(name[: -len(ending)]), kind)
    return Name(as_text(name), Kind.OTHER)


def identify(path: files.Readable) -> Name:
    """Like `split`, but a file that a crawler named after its address is a page if it is HTML."""
    named, name = split(path), without_compression(path.name)
    address = _QUERY.sub("", name)
    if named.kind is Kind.OTHER or (named.kind is not Kind.PAGE and address != name):
        extension = _EXTENSION.search(address)
        if not extension or _SERVED.fullmatch(extension[0]):
            is_page = starts_as_html(read_start(path))
        else:
            # Node.js may be an article or a script. A query, as in style.css?v=2, marks an asset.
            may_be_page = address == name and not _NEVER_SERVED.fullmatch(extension[0])
            is_page = may_be_page and starts_as_html(read_start(path), _DOCUMENT_TAGS)
        if is_page:
            return Name(as_text(name), Kind.MIRRORED)
    return named


def starts_as_html(text: str, tags: frozenset[str] = _OPENING_TAGS) -> bool:
    first = _FIRST_TAG.match(text)
    return first is not None and first[1].lower() in tags


def read_start(path: files.Readable, size: int = _SNIFFED_BYTES) -> str:
    """The start of a file, decoded well enough to find markup in it. Empty if it is damaged."""
    try:
        with files.open_bytes(path) as stream:
            return files.decode_html(stream.read(size), "text/html; charset=utf-8")
    except files.READ_ERRORS:
        return ""


def short_stem(name: Name) -> str:
    """The gold of about.php may be about.txt. That of about.php?id=3 may not."""
    path = PurePosixPath(name.stem)
    return path.stem if name.kind is Kind.MIRRORED and _SERVED.fullmatch(path.suffix) else name.stem


def as_text(name: str) -> str:
    """A file name as valid text, the same on systems that store accents apart."""
    stored = name.encode(errors="surrogateescape")
    return unicodedata.normalize("NFC", stored.decode(errors="backslashreplace"))
