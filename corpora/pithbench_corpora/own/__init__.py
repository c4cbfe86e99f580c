"""The user's own pages: a folder or its archive, one page, a table or a crawl."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from pithbench_corpora.own import folder, har, shards, warc
from pithbench_corpora.own.archives import open_archive
from pithbench_corpora.own.folder import Container, Part, SinglePage
from pithbench_corpora.own.ids import ClaimId, Ids
from pithbench_corpora.own.names import (
    ARCHIVES,
    CRAWLS,
    PAGES,
    TABLES,
    Kind,
    as_text,
    identify,
    split,
)
from pithbench_corpora.own.pages import read_html
from pithbench_corpora.own.tables import PageTable, webmainbench
from pithbench_corpora.own.tables.columns import Columns
from pithbench_corpora.own.walk import Listing
from pithbench_corpora.page import Corpus, CorpusError, Page, Shard, Skipped

Parts = Callable[[], Iterable[Part]]

FORMATS = (
    "HTML or MHTML; a table in JSON Lines, JSON, CSV or Parquet; WARC, WACZ or HAR; "
    "or a zip or tar archive"
)


def open_path(path: Path, notify: Callable[[str], None], columns: Columns) -> Corpus:
    path = _absolute(path)
    kind = identify(path).kind if path.is_file() else None
    about = folder.Survey((path,) * (kind in TABLES), (), ())
    parts: Parts
    if path.is_dir():
        about = folder.survey(path, columns)
        parts = partial(folder.parts, path, about, columns)
        for index in about.tables:
            if split(index).kind is Kind.LINES:
                notify(f"Reading {index} as an index: the pages that it names get its ids and gold")
    elif kind in PAGES:
        parts = partial(folder.one_page, path)
    elif kind in (*TABLES, *ARCHIVES, *CRAWLS):
        parts = partial(list, [Container(path, "", Listing(path.parent, "", {}, []))])
        if kind in ARCHIVES:
            with open_archive(path) as top:
                about = folder.Survey((), (), folder.survey(top, columns).drafted_by)
    else:
        raise CorpusError(f"{path} is no known kind of corpus; give a folder, or {FORMATS}")
    credit, licence = _credit(about, columns)
    may_shard = path.is_dir() or kind in (Kind.WARC, Kind.PARQUET)
    return Corpus(
        name=as_text(path.name),
        scan=partial(_scan, path, parts, columns),
        credit=credit,
        licence=licence,
        drafted_by=about.drafted_by,
        path=path,
        shards=partial(_shards, parts, columns) if may_shard else None,
    )


def open_page(path: Path) -> Page:
    """One file as a page, whatever its name."""
    path = _absolute(path)
    # A pipe can be read only once, so nothing may look into it.
    if not path.is_file() or identify(path).kind not in PAGES:
        return Page(as_text(path.name), partial(read_html, path))
    items = _expand(partial(folder.one_page, path), {}, Ids().claim)
    return next(item for item in items if isinstance(item, Page))


def _absolute(path: Path) -> Path:
    """For other processes, but unresolved: a link's own name and neighbours count."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _credit(about: folder.Survey, columns: Columns) -> tuple[str, str]:
    # The scan will name any fault of the file.
    with suppress(CorpusError):
        if about.tables and webmainbench.is_its_row(
            PageTable(about.tables[0], about.tables[0].parent, columns).first_columns()
        ):
            return webmainbench.CREDIT, webmainbench.LICENCE
    return "", ""


def _scan(path: Path, parts: Parts, columns: Columns) -> Iterator[Page | Skipped]:
    expand = partial(_expand, parts, columns)
    has_pages, skipped = False, ""
    for item in expand(Ids(expand).claim):
        if isinstance(item, Page):
            has_pages = True
        elif not skipped:
            skipped = f" (the first thing skipped is {item.where}: {item.reason})"
        yield item
    if not has_pages:
        raise CorpusError(f"{path} holds no pages{skipped}; pages come as {FORMATS}")


def _expand(parts: Parts, columns: Columns, claim: ClaimId) -> Iterator[Page | Skipped]:
    for part in parts():
        if isinstance(part, Skipped):
            yield part
            continue
        note = part.listing.note
        for item in (
            part.scan(claim) if isinstance(part, SinglePage) else _unpack(part, columns, claim)
        ):
            yield note.apply(item) if note and isinstance(item, Page) else item


def _unpack(part: Container, columns: Columns, claim: ClaimId) -> Iterator[Page | Skipped]:
    kind = split(part.path).kind
    if kind is Kind.WARC:
        yield from warc.scan(part.path, claim)
    elif kind is Kind.HAR:
        yield from har.scan(part.path, claim)
    elif kind in TABLES:
        yield from _table(part, columns).scan(claim)
    else:
        assert isinstance(part.path, Path)
        with open_archive(part.path) as top:
            prefix = part.inner and f"{part.inner}/"
            inside = partial(folder.parts, top, folder.survey(top, columns), columns, prefix)
            yield from _expand(inside, columns, claim)


def _table(part: Container, columns: Columns) -> PageTable:
    return PageTable(part.path, part.listing.root, columns, part.inner and f"{part.inner}:")


def _shards(parts: Parts, columns: Columns) -> Iterator[Shard]:
    if not all(map(_can_shard, parts())):
        return
    claim = Ids(partial(_expand, parts, columns)).claim
    skipped: list[Page | Skipped] = []
    for part in parts():
        if isinstance(part, Skipped):
            skipped.append(part)
            continue
        assert isinstance(part, Container)
        assert isinstance(part.path, Path)
        if skipped:
            yield partial(iter, skipped)
            skipped = []
        if split(part.path).kind is Kind.WARC:
            yield from shards.of_warc(part.path, claim)
        else:
            yield from shards.of_parquet(_table(part, columns), claim)
    if skipped:
        yield partial(iter, skipped)


def _can_shard(part: Part) -> bool:
    if isinstance(part, Skipped):
        return True
    if isinstance(part, SinglePage) or part.listing.note or not isinstance(part.path, Path):
        return False
    kind = split(part.path).kind
    return kind is Kind.PARQUET or (kind is Kind.WARC and shards.can_seek(part.path))
