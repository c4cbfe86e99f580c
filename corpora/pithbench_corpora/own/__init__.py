"""The user's own pages: a folder, one HTML file, JSON Lines or WARC."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from pithbench_corpora.files import read_html
from pithbench_corpora.own import folder, jsonl, warc
from pithbench_corpora.own.ids import Ids
from pithbench_corpora.own.names import Kind, as_text, split
from pithbench_corpora.page import Corpus, CorpusError, Page, Skipped

Scanner = Callable[[Path, Ids], Iterator[Page | Skipped]]

FORMATS = "HTML (.html, .htm, .xhtml), JSON Lines (.jsonl) or WARC (.warc), gzipped or not"
_FILE_SCANNERS: dict[Kind, Scanner] = {
    Kind.PAGE: folder.scan_one,
    Kind.LINES: jsonl.scan,
    Kind.JSON: jsonl.scan,
    Kind.WARC: warc.scan,
}


def open_path(path: Path, notify: Callable[[str], None]) -> Corpus:
    # Absolute for other processes, but unresolved: a link's own name and neighbours count.
    path = Path(os.path.abspath(path))  # noqa: PTH100
    kind = split(path).kind
    scanner: Scanner
    if path.is_dir():
        indexes = folder.find_indexes(path)
        for index in indexes:
            notify(f"Reading {index} as an index: the pages that it names get its ids and gold")
        scanner = partial(folder.scan, indexes=indexes)
    elif path.is_file() and kind in _FILE_SCANNERS:
        scanner = _FILE_SCANNERS[kind]
    else:
        raise CorpusError(f"{path} is no known kind of corpus; give a folder, or {FORMATS}")
    return Corpus(as_text(path.name), partial(_scan, scanner, path))


def open_page(path: Path) -> Page:
    """One file as a page, whatever its name."""
    path = Path(os.path.abspath(path))  # noqa: PTH100
    if split(path).kind is not Kind.PAGE:
        return Page(as_text(path.name), partial(read_html, path))
    return next(item for item in folder.scan_one(path, Ids()) if isinstance(item, Page))


def _scan(scanner: Scanner, path: Path) -> Iterator[Page | Skipped]:
    ids = Ids()
    skipped = ""
    for item in scanner(path, ids):
        if isinstance(item, Skipped) and not skipped:
            skipped = f" (the first thing skipped is {item.where}: {item.reason})"
        yield item
    if not ids:
        raise CorpusError(f"{path} holds no pages{skipped}; pages come as {FORMATS}")
