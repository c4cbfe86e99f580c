"""A folder of pages, each with optional gold text beside it."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from pithbench_corpora import files
from pithbench_corpora.own import jsonl, warc
from pithbench_corpora.own.drafts import DRAFT_SUFFIX, DRAFTS_NOTE, read_note
from pithbench_corpora.own.ids import Ids
from pithbench_corpora.own.names import Kind, as_text, split
from pithbench_corpora.own.walk import walk
from pithbench_corpora.page import CorpusError, Gold, Page, Skipped


def find_indexes(root: Path) -> list[Path]:
    """The JSON Lines files below `root` that hold or name pages."""
    return [
        path
        for listing in walk(root)
        for path in listing.files
        if split(path).kind is Kind.LINES and jsonl.is_index(path)
    ]


def scan(root: Path, ids: Ids, indexes: Sequence[Path]) -> Iterator[Page | Skipped]:
    indexed = {path.resolve() for index in indexes for path in jsonl.named_files(index)}
    for listing in walk(root):
        yield from listing.skipped
        paths = [path for path in listing.files if not indexed or path.resolve() not in indexed]
        note = read_note(listing.folder, root)
        for item in _scan_files(paths, root, ids, indexes):
            yield note.apply(item) if note and isinstance(item, Page) else item


def scan_one(path: Path, ids: Ids) -> Iterator[Page | Skipped]:
    """One page, with the gold that it would have if its whole folder were read."""
    stem = split(path).stem.casefold()
    texts = [
        other
        for other in sorted(path.parent.iterdir())
        if split(other).kind is Kind.GOLD
        and split(other).stem.casefold() in (stem, stem + DRAFT_SUFFIX)
    ]
    return _scan_files([path, *texts], path.parent, ids, indexes=())


def _scan_files(
    paths: Sequence[Path], root: Path, ids: Ids, indexes: Sequence[Path]
) -> Iterator[Page | Skipped]:
    golds = _pair_gold(paths)
    used = set(golds.values())
    for path in paths:
        stem, kind = split(path)
        if kind is Kind.PAGE:
            page_id = as_text((path.parent.relative_to(root) / stem).as_posix())
            gold = Gold(text=_read_gold(golds[path])) if path in golds else Gold()
            yield Page(ids.claim(page_id, str(path)), partial(files.read_html, path), gold=gold)
        elif kind is Kind.WARC:
            yield from warc.scan(path, ids)
        elif path in indexes:
            yield from jsonl.scan(path, ids)
        elif path not in used and path.name != DRAFTS_NOTE:
            yield Skipped(as_text(str(path)), _why_skipped(stem, kind))


def _pair_gold(paths: Sequence[Path]) -> dict[Path, Path]:
    """Each page's gold file. Letter case counts only where it tells two pages apart."""
    pages = {path: split(path).stem for path in paths if split(path).kind is Kind.PAGE}
    exact = {split(path).stem: path for path in paths if split(path).kind is Kind.GOLD}
    stems = set(pages.values())
    loose = {stem.casefold(): path for stem, path in exact.items() if stem not in stems}
    return {
        page: gold
        for page, stem in pages.items()
        if (gold := exact.get(stem) or loose.get(stem.casefold()))
    }


def _why_skipped(stem: str, kind: Kind) -> str:
    if kind is Kind.GOLD and stem.lower().endswith(DRAFT_SUFFIX):
        return "draft gold, not yet accepted"
    if kind is Kind.GOLD:
        return "gold without a page"
    if kind is Kind.LINES:
        return 'JSON Lines without "html" or "file"'
    return "not an HTML file"


def _read_gold(path: Path) -> str:
    with files.open_text(path) as file:
        text = file.read(files.MAX_PAGE_BYTES + 1)
    if len(text) > files.MAX_PAGE_BYTES:
        raise CorpusError(f"{path} {files.OVER_LIMIT}; gold holds only the page's main text")
    if files.is_undecoded(text):
        lines = enumerate(text.split("\n"), 1)
        number = next(number for number, line in lines if files.is_undecoded(line))
        raise CorpusError(f"{path}, line {number} {files.NOT_UNICODE}")
    return text.strip()
