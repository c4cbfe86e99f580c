"""A folder of pages, each with optional gold beside it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pithbench_corpora.own import gold_files
from pithbench_corpora.own.archives import Source, links_out
from pithbench_corpora.own.drafts import DRAFT_SUFFIX
from pithbench_corpora.own.ids import ClaimId, Ids, IfTaken
from pithbench_corpora.own.mirrors import page_address
from pithbench_corpora.own.names import (
    ARCHIVES,
    METADATA_ENDING,
    PAGES,
    TABLES,
    Kind,
    Name,
    as_text,
    identify,
    short_stem,
    split,
)
from pithbench_corpora.own.pages import file_page
from pithbench_corpora.own.tables import DRAFT, PageTable, json_rows
from pithbench_corpora.own.tables.columns import Columns
from pithbench_corpora.own.walk import LINK_OUT, Listing, list_folder, walk
from pithbench_corpora.page import CorpusError, Page, Skipped

_EXPORTS = (*TABLES, *ARCHIVES, Kind.HAR)


@dataclass(frozen=True)
class SinglePage:
    """A page that is a file of its own, and its gold files."""

    path: Source
    name: Name
    gold: Mapping[Kind, Source]
    listing: Listing

    def scan(self, claim: ClaimId) -> Iterator[Page | Skipped]:
        rule = IfTaken.REFUSE if self.name.kind is Kind.PAGE else IfTaken.GIVE_WAY
        page_id = claim(self.listing.prefix + self.name.stem, str(self.path), rule)
        gold, left_out = gold_files.read_gold(self.gold)
        page, folder = file_page(page_id, self.path), self.listing.address
        yield replace(
            page, gold=gold, url=page.url or (folder and page_address(folder, self.path.name))
        )
        yield from left_out


@dataclass(frozen=True)
class Container:
    """A crawl, table or archive in a folder. `inner` is its path from the top."""

    path: Source
    inner: str
    listing: Listing


Part = SinglePage | Container | Skipped


@dataclass(frozen=True)
class Survey:
    """The tables, HAR files and archives of a folder that are read, and who drafted its gold."""

    tables: tuple[Source, ...]
    archives: tuple[Source, ...]
    drafted_by: tuple[str, ...]


def survey(root: Source, columns: Columns) -> Survey:
    """Beside pages, a table or an archive is more often an export or a backup than more pages."""
    names: dict[Source, Name] = {}
    has_pages = False
    drafted_by: dict[str, None] = {}
    for listing in walk(root):
        names |= {path: name for path, name in listing.files.items() if name.kind in _EXPORTS}
        has_pages |= any(name.kind in (*PAGES, Kind.WARC) for name in listing.files.values())
        drafted_by |= dict.fromkeys(listing.note.drafted_by if listing.note else ())
    indexes = [p for p, name in names.items() if name.kind is Kind.LINES and json_rows.is_index(p)]
    has_pages |= bool(indexes)
    tables, archives = indexes, []
    if columns or not has_pages:
        candidates = (
            PageTable(p, root, columns) for p, name in names.items() if name.kind in TABLES
        )
        tables = [each.path for each in candidates if each.path in indexes or _holds_pages(each)]
    if not has_pages:
        archives = [path for path, name in names.items() if name.kind is Kind.HAR]
    if not has_pages and not tables and not archives and isinstance(root, Path):
        archives = [path for path, name in names.items() if name.kind in ARCHIVES]
    return Survey(tuple(tables), tuple(archives), tuple(drafted_by))


def parts(root: Source, found: Survey, columns: Columns, prefix: str = "") -> Iterator[Part]:
    indexed = {
        path.resolve()
        for source in found.tables
        if split(source).kind is Kind.LINES
        or "file" in PageTable(source, root, columns).first_columns()
        for path in PageTable(source, root, columns).named_files()
    }
    packed = {*found.tables, *found.archives}
    for listing in walk(root, prefix):
        yield from listing.skipped
        if indexed:
            rest = {p: name for p, name in listing.files.items() if p.resolve() not in indexed}
            listing = replace(listing, files=rest)
        yield from _parts_of(listing, packed)


def one_page(path: Path) -> Iterator[Part]:
    """One page, with the gold that it would have if its whole folder were read."""
    name = identify(path)
    stems = {
        stem.casefold() + suffix
        for stem in (name.stem, short_stem(name))
        for suffix in ("", DRAFT_SUFFIX)
    }
    beside = {
        other: its_name
        for other in list_folder(path.parent)
        if (its_name := split(other)).kind in gold_files.KINDS and its_name.stem.casefold() in stems
    }
    for other in [other for other in beside if links_out(other, path.parent)]:
        del beside[other]
        yield Skipped(as_text(str(other)), LINK_OUT)
    yield from _parts_of(Listing(path.parent, "", {**beside, path: name}, []), set())


@dataclass(frozen=True)
class PageFiles:
    """A page and its files. Where it has none of a kind, the path is where one would go."""

    page: Page
    path: Path
    text: Path
    markdown: Path
    metadata: Path
    draft: Path
    disputed: Mapping[str, float]


def page_files(root: Path) -> Iterator[PageFiles]:
    """The pages below `root` that are files of their own, for a program that writes their gold."""

    def scan(claim: ClaimId) -> Iterator[tuple[SinglePage, Page | Skipped]]:
        for part in parts(root, survey(root, {}), {}):
            if isinstance(part, SinglePage):
                yield part, next(part.scan(claim))

    listing, drafts = None, dict[Source, Source]()
    for part, page in scan(Ids(scan).claim):
        assert isinstance(page, Page)
        if part.listing is not listing:
            listing = part.listing
            drafts = gold_files.pair(listing.files, Kind.GOLD, DRAFT_SUFFIX)
        stem = part.path.parent / part.name.stem
        found = PageFiles(
            page=listing.note.apply(page) if listing.note else page,
            path=Path(str(part.path)),
            text=Path(str(part.gold.get(Kind.GOLD, f"{stem}.txt"))),
            markdown=Path(str(part.gold.get(Kind.MARKDOWN, f"{stem}.md"))),
            metadata=Path(str(part.gold.get(Kind.METADATA, f"{stem}{METADATA_ENDING}"))),
            draft=Path(str(drafts.get(part.path, f"{stem}{DRAFT_SUFFIX}.txt"))),
            disputed=listing.note.disputed(page) if listing.note else {},
        )
        for path in (found.text, found.markdown, found.metadata, found.draft):
            if links_out(path, root):
                raise CorpusError(f"{path} is a {LINK_OUT}")
        yield found


def _parts_of(listing: Listing, packed: set[Source]) -> Iterator[Part]:
    golds = {kind: gold_files.pair(listing.files, kind) for kind in gold_files.KINDS}
    used = {path for paired in golds.values() for path in paired.values()}
    for path, name in listing.files.items():
        if name.kind in PAGES:
            its_gold = {kind: paired[path] for kind, paired in golds.items() if path in paired}
            yield SinglePage(path, name, its_gold, listing)
        elif name.kind is Kind.WARC or path in packed:
            yield Container(path, listing.prefix + as_text(path.name), listing)
        elif path not in used:
            yield Skipped(as_text(str(path)), _why_skipped(name))


def _holds_pages(table: PageTable) -> bool:
    # A Parquet file is usually one part of a data set, so a bad one is an error and not skipped.
    if split(table.path).kind is Kind.PARQUET:
        return bool(table.first_columns())
    try:
        return not table.first_columns().keys().isdisjoint(("html", "file"))
    except CorpusError:
        return False


def _why_skipped(name: Name) -> str:
    if name.kind is Kind.GOLD and name.stem != "robots":
        return DRAFT if name.stem.lower().endswith(DRAFT_SUFFIX) else "gold without a page"
    if name.kind is Kind.LINES:
        return 'JSON Lines without "html" or "file"'
    if name.kind in (Kind.CSV, Kind.PARQUET, Kind.HAR, *ARCHIVES):
        return "table or archive; give its own path to read it"
    return "not an HTML file"
