"""List a folder tree in a fixed order, leaving out what a browser or a system put there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pithbench_corpora.own.names import Kind, as_text, split
from pithbench_corpora.page import Skipped

# "Save page as" puts frames and images in NAME_files, in the browser's language.
_ASSETS_SUFFIX = re.compile(
    "[-_. ](files|dateien|fichiers|archivos|arquivos|ficheiros|file|bestanden|pliki|filer"
    "|soubory|tiedostot|elemei|dosyalar|fitxers|datoteke|failai|fails|failid|fajlovi)$"
)


@dataclass(frozen=True)
class Listing:
    folder: Path
    files: list[Path]
    skipped: list[Skipped]


def walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Listing]:
    """A listing of `folder`, then one of each folder below it. Links are followed."""
    above = (*above, folder.resolve())
    entries = sorted(folder.iterdir(), key=lambda path: as_text(path.name))
    pages = {stem.casefold() for stem, kind in map(split, entries) if kind is Kind.PAGE}
    listing = Listing(folder, [], [])
    folders = []
    for path in entries:
        if reason := _why_left_out(path, pages, above):
            listing.skipped.append(Skipped(as_text(str(path)), reason))
        elif path.is_dir():
            folders.append(path)
        else:
            listing.files.append(path)
    yield listing
    for path in folders:
        yield from walk(path, above)


def _why_left_out(path: Path, pages: set[str], above: tuple[Path, ...]) -> str | None:
    if path.name.startswith(".") or path.name == "__MACOSX":
        return "hidden file or folder"
    if path.is_file():
        return None
    if not path.is_dir():
        return "broken link or special file"
    if path.resolve() in above:
        return "link to a folder that holds it"
    page, is_assets = _ASSETS_SUFFIX.subn("", as_text(path.name).casefold())
    return "a browser's folder of page assets" if is_assets and page in pages else None
