"""List a folder tree in a fixed order, leaving out what a browser or a system put there."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from html import unescape
from urllib.parse import unquote

from pithbench_corpora import files
from pithbench_corpora.compression import without_compression
from pithbench_corpora.own.archives import Source, is_hidden, links_out
from pithbench_corpora.own.drafts import DRAFTS_NOTE, DraftsNote, read_note
from pithbench_corpora.own.mirrors import folder_address
from pithbench_corpora.own.names import PAGES, Kind, Name, as_text, identify
from pithbench_corpora.page import CorpusError, Skipped, UnreadablePage

LINK_OUT = "link that leads outside the corpus's folder; put a copy there, as `cp -L` makes"

# "Save page as" puts frames and images in NAME_files, in the browser's language.
_ASSETS_SUFFIX = re.compile(
    "[-_. ](files|dateien|fichiers|archivos|arquivos|ficheiros|file|bestanden|pliki|filer"
    "|soubory|tiedostot|elemei|dosyalar|fitxers|datoteke|failai|fails|failid|fajlovi)$"
)
# The folder from which a tag loads something. A link that a reader follows does not count.
_LOADED_FROM = re.compile(
    r"""<(?:img|script|link|i?frame|source|embed|video|audio)\s[^<>]*?\b(?:src|href)\s*=\s*"""
    r"""(?:"(?:\./)?([^"/<>]{1,800}+)/|'(?:\./)?([^'/<>]{1,800}+)/|(?:\./)?([^\s"'/<>]{1,800}+)/)""",
    re.IGNORECASE,
)
# What Chrome calls a frame or a script that it saves.
_BROWSERS_NAME = re.compile(r"saved_resource(\(\d+\))?(\.html)?|.*\.js\.download")


@dataclass(frozen=True)
class Listing:
    """One folder. `prefix` is its path from `root`, as ids start. `note` is the nearest one.

    `address` is that of the folder, if it is part of a mirror.
    """

    root: Source
    prefix: str
    files: Mapping[Source, Name]
    skipped: list[Skipped]
    note: DraftsNote | None = None
    address: str | None = None


def walk(
    folder: Source, prefix: str = "", parent: Listing | None = None, above: tuple[Source, ...] = ()
) -> Iterator[Listing]:
    """A listing of `folder`, then one of each folder below it.

    Links are followed as long as they stay inside the top folder.
    """
    above = (*above, folder.resolve())
    root, entries, skipped = above[0], [], []
    for path in list_folder(folder):
        plain = without_compression(path.name)
        if links_out(path, root) and not is_hidden(path.name):
            skipped.append(Skipped(as_text(str(path)), LINK_OUT))
        elif plain != path.name and path.is_file() and (folder / plain).is_file():
            skipped.append(Skipped(as_text(str(path)), "compressed copy of a file beside it"))
        else:
            entries.append(path)
    names = {
        path: identify(path) for path in entries if path.is_file() and not is_hidden(path.name)
    }
    note, address = (parent.note, parent.address) if parent else (None, None)
    address = folder_address(folder, address, _some_files(folder, root))
    if names.pop(folder / DRAFTS_NOTE, None):
        note = read_note(folder / DRAFTS_NOTE)
    is_assets = _assets_test(names)
    folders = []
    for path in entries:
        if reason := _why_left_out(path, is_assets, above):
            skipped.append(Skipped(as_text(str(path)), reason))
        elif path.is_dir():
            folders.append(path)
    listing = Listing(root, prefix, names, skipped, note, address)
    yield listing
    for path in folders:
        yield from walk(path, f"{prefix}{as_text(path.name)}/", listing, above)


def _some_files(folder: Source, root: Source, depth: int = 4) -> Iterator[Source]:
    """The pages near the top of `folder`, after any robots.txt."""
    entries = [path for path in list_folder(folder) if not links_out(path, root)]
    yield from (path for path in entries if path.name == "robots.txt")
    yield from (path for path in entries if path.is_file() and identify(path).kind in PAGES)
    for path in entries:
        if depth and path.is_dir() and not is_hidden(path.name):
            yield from _some_files(path, root, depth - 1)


def list_folder(folder: Source) -> list[Source]:
    try:
        entries: list[Source] = list(folder.iterdir())
    except OSError as error:
        raise CorpusError(files.cannot_read(folder, error)) from error
    return sorted(entries, key=lambda path: as_text(path.name))


def _why_left_out(
    path: Source, is_assets: Callable[[Source], bool], above: tuple[Source, ...]
) -> str | None:
    if is_hidden(path.name):
        return "hidden file or folder"
    if path.is_file():
        return None
    if not path.is_dir():
        leaves = ".." in re.split(r"[/\\]", path.name)
        return "path that leads outside the archive" if leaves else "broken link or special file"
    if path.resolve() in above:
        return "link to a folder that holds it"
    return "a browser's folder of page assets" if is_assets(path) else None


def _assets_test(names: Mapping[Source, Name]) -> Callable[[Source], bool]:
    """A saved page may have been renamed or removed since, so its name is only the first sign."""
    stems = {stem.casefold() for stem, kind in names.values() if kind is Kind.PAGE}

    @cache
    def loaded_from() -> set[str]:
        pages = (path for path, name in names.items() if name.kind in PAGES)
        return {folder for page in pages for folder in _folders_loaded(page)}

    def is_assets(folder: Source) -> bool:
        name = as_text(folder.name).casefold()
        page, has_suffix = _ASSETS_SUFFIX.subn("", name)
        return bool(has_suffix) and (
            page in stems
            or any(_BROWSERS_NAME.fullmatch(path.name) for path in list_folder(folder))
            or name in loaded_from()
        )

    return is_assets


def _folders_loaded(page: Source) -> set[str]:
    try:
        html = files.decode_html(files.read_page_bytes(page))
    except UnreadablePage:
        return set()
    folders = {unescape("".join(groups)) for groups in _LOADED_FROM.findall(html)}
    return {as_text(form).casefold() for folder in folders for form in (folder, unquote(folder))}
