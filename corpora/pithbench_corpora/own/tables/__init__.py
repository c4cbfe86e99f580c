"""Tables with one page a row, held in `html` or named by `file`: JSON, CSV and Parquet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pithbench_corpora import files
from pithbench_corpora.own.archives import Source, is_inside
from pithbench_corpora.own.ids import ClaimId, IfTaken
from pithbench_corpora.own.names import TABLES, Kind, as_text, split
from pithbench_corpora.own.pages import decode_page, file_page
from pithbench_corpora.own.tables import csv_rows, json_rows, parquet_rows, webmainbench
from pithbench_corpora.own.tables.cells import CheckedRow
from pithbench_corpora.own.tables.columns import Columns, RawRow, Schema, listed, match
from pithbench_corpora.page import CorpusError, Gold, Page, Skipped

DRAFT = "draft gold, not yet accepted"
NO_HTML = 'row whose "html" is null or empty'
# How data from `zlib.compress` starts. It is no file format, so nothing decompresses it.
_ZLIB = (b"x\x01", b"x\x9c", b"x\xda")


def read_rows(path: Path, needed: Sequence[str]) -> Iterator[tuple[str, dict[str, object]]]:
    """Any table's rows, each with its place, such as "a.csv, line 3".

    A row maps the given names, which are in lower case, to its cells. A missing cell is None.
    """
    if split(path).kind not in TABLES:
        raise CorpusError(f"{path} is no table; give a .jsonl, .json, .csv or .parquet file")
    columns = {name: name for name in needed}
    schema = Schema(columns, tuple((name,) for name in needed))
    for raw in _rows(path, schema):
        where = _where(path, raw)
        if raw.cells is None:
            raise CorpusError(f"{where} is over the size limit; shorten or remove it")
        if raw.cells and schema.lacks(raw.cells):
            raise schema.refusal(where, raw.cells)
        if raw.cells:
            row = CheckedRow(raw.cells, where, columns)
            yield where, {name: row.value(name) for name in columns}


def _rows(path: Source, schema: Schema) -> Iterator[RawRow]:
    kind = split(path).kind
    if kind is Kind.PARQUET:
        return parquet_rows.rows(path, schema)
    return csv_rows.rows(path, schema) if kind is Kind.CSV else json_rows.rows(path, schema)


def _where(path: Source, raw: RawRow) -> str:
    return f"{as_text(str(path))}, {raw.unit} {raw.position}"


@dataclass(frozen=True)
class PageTable:
    """`root` is the corpus's folder, outside which no row may name a file.

    `prefix` goes before a row's number, where the numbers of several tables would clash.
    """

    path: Source
    root: Source
    columns: Columns
    prefix: str = ""

    @property
    def schema(self) -> Schema:
        return Schema(self.columns)

    def rows(self) -> Iterator[RawRow]:
        return _rows(self.path, self.schema)

    def first_columns(self) -> dict[str, str]:
        """Those of our columns that the first row has."""
        row = next(self.rows(), None)
        return match(row.cells or () if row else (), self.columns)

    def scan(self, claim: ClaimId) -> Iterator[Page | Skipped]:
        for items in self.scan_rows(self.checked_rows(), claim):
            yield from items

    def scan_rows(
        self, rows: Iterable[RawRow], claim: ClaimId, start: int = 0
    ) -> Iterator[list[Page | Skipped]]:
        for number, raw in enumerate(rows, start + 1):
            where = _where(self.path, raw)
            if raw.cells is None:
                page_id = claim(f"{as_text(self.path.name)}:{raw.position}", where, IfTaken.NUMBER)
                yield [Page(page_id, partial(files.refuse_oversized, where))]
                continue
            row = CheckedRow(raw.cells, where, self.columns)
            if raw.cells and row.names.keys().isdisjoint(("html", "file")):
                raise self.schema.refusal(where, raw.cells)
            yield [self._item(row, number, claim), *row.left_out]

    def named_files(self) -> Iterator[Source]:
        for raw in self.rows():
            name = CheckedRow(raw.cells or {}, _where(self.path, raw), self.columns).string("file")
            if name and (page := self._file(name)) and page.is_file():
                yield page

    def _file(self, name: str) -> Source | None:
        path = self.path.parent / files.file_name(name)
        return path if is_inside(path, self.root) else None

    def checked_rows(self) -> Iterator[RawRow]:
        """The rows. A --column that no row has is an error, or a typo would hide the gold."""
        unseen, names = dict(self.columns), list[str]()
        for raw in self.rows():
            if unseen and raw.cells:
                names = list(raw.cells)
                found = match(names, self.columns)
                unseen = {ours: theirs for ours, theirs in unseen.items() if ours not in found}
            yield raw
        if unseen and names:
            raise CorpusError(
                f"{self.path} has no column {listed(unseen.values())}; "
                f"give --column one of {listed(names)}"
            )

    def _item(self, row: CheckedRow, number: int, claim: ClaimId) -> Page | Skipped:
        page = self._page(row)
        if page is None:
            return Skipped(row.where, NO_HTML)
        address = (row.string("url") or "").strip() or page.id
        tags = {**page.tags, **row.tags()}
        page = replace(page, url=address or page.url, gold=_gold(row), tags=tags)
        chosen = row.id()
        if webmainbench.is_its_row(row.names):
            page, chosen = webmainbench.adapt(page, row), chosen or row.id("track_id")
        if row.is_draft():
            page = replace(page, gold=Gold())
            row.left_out.append(Skipped(row.where, DRAFT))
        if chosen:
            return replace(page, id=claim(chosen, row.where, IfTaken.REFUSE))
        # Giving way costs a second scan, so it is done only where later rows may have ids.
        may_have_ids = "id" in row.names or split(self.path).kind in (Kind.LINES, Kind.JSON)
        rule = IfTaken.GIVE_WAY if may_have_ids and not address else IfTaken.NUMBER
        return replace(page, id=claim(address or f"{self.prefix}{number}", row.where, rule))

    def _page(self, row: CheckedRow) -> Page | None:
        """The row's page. Its id is left empty, except that an MHTML file gives its address."""
        stored = row.value("html")
        html = stored if isinstance(stored, bytes) else row.string("html")
        if (name := row.string("file")) and not html:
            if (path := self._file(name)) is None:
                raise CorpusError(
                    f"{row.where}: the file {name!r} lies outside the corpus's folder {self.root}; "
                    "copy it there, or move the table to a folder that holds its pages"
                )
            if not path.is_file():
                raise CorpusError(
                    f"{row.where}: the page {path} does not exist; "
                    f'give "file" relative to the folder of {as_text(self.path.name)}'
                )
            page = file_page("", path)
            return replace(page, id=page.url or "") if split(path).kind is Kind.MHTML else page
        if html is None:
            return None
        return Page("", _reader(html, row.where))


def _reader(html: str | bytes, where: str) -> Callable[[], str]:
    if len(html if isinstance(html, bytes) else html.encode()) > files.MAX_PAGE_BYTES:
        return partial(files.refuse_oversized, where)
    if isinstance(html, str):
        return partial(str, html)
    if html.startswith(_ZLIB):
        return partial(files.refuse, f"{where} is compressed with zlib; store it plain or as gzip")
    return partial(_read_cell, files.InMemory(where, html))


def _read_cell(cell: files.InMemory) -> str:
    return decode_page(files.read_page_bytes(cell))


def _gold(row: CheckedRow) -> Gold:
    text, markdown = row.string("text"), row.string("markdown")
    return replace(
        row.metadata(),
        text=text and text.strip(),
        with_snippets=row.strings("with"),
        without_snippets=row.strings("without"),
        markdown=markdown and markdown.rstrip().lstrip("\n"),
        markdown_with=row.strings("markdown_with"),
        markdown_without=row.strings("markdown_without"),
    )
