"""The gold that lies beside a page: NAME.txt, NAME.md and NAME.gold.json."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from pithbench_corpora import files
from pithbench_corpora.own.archives import Source
from pithbench_corpora.own.names import PAGES, Kind, Name, as_text, short_stem
from pithbench_corpora.own.tables.cells import CheckedRow
from pithbench_corpora.page import CorpusError, Gold, Skipped

KINDS = (Kind.GOLD, Kind.MARKDOWN, Kind.METADATA)
# The settings that a site generator reads at the top of a Markdown file.
_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n(?:---|\.\.\.)(?:\n|\Z)", re.DOTALL)


def pair(names: Mapping[Source, Name], kind: Kind, suffix: str = "") -> dict[Source, Source]:
    """Each page's file of this kind. Letter case counts only where it tells two pages apart."""
    exact = {
        stem[: len(stem) - len(suffix)]: path
        for path, (stem, its_kind) in names.items()
        if its_kind is kind and stem.lower().endswith(suffix)
    }
    paired: dict[Source, Source] = {}
    # The kinds of page take turns, so that about.txt stays with about.html beside about.mhtml.
    for page_kind, short in (*((each, False) for each in PAGES), (Kind.MIRRORED, True)):
        pages = {
            path: short_stem(name) if short else name.stem
            for path, name in names.items()
            if name.kind is page_kind and path not in paired
        }
        stems, used = set(pages.values()), set(paired.values())
        free = {stem: path for stem, path in exact.items() if path not in used}
        loose = {stem.casefold(): path for stem, path in free.items() if stem not in stems}
        for page, stem in pages.items():
            if gold := free.get(stem) or loose.get(stem.casefold()):
                paired[page] = gold
    return paired


def read_gold(paths: Mapping[Kind, Source]) -> tuple[Gold, list[Skipped]]:
    """A page's gold, and what had to be left out of it.

    A .md or .json file beside a page may not be meant as gold, so only a bad .txt is refused.
    """
    gold, left_out = Gold(), list[Skipped]()
    if path := paths.get(Kind.METADATA):
        try:
            cells = json.loads(_read(path))
        except (CorpusError, ValueError, RecursionError):
            cells = None
        if isinstance(cells, dict):
            row = CheckedRow(cells, as_text(str(path)), {})
            gold, left_out = row.metadata(), row.left_out
        else:
            left_out.append(Skipped(as_text(str(path)), "gold that is no JSON object in UTF-8"))
    if path := paths.get(Kind.MARKDOWN):
        try:
            markdown = _FRONT_MATTER.sub("", _read(path))
            gold = replace(gold, markdown=markdown.rstrip().lstrip("\n"))
        except CorpusError:
            reason = "gold Markdown that is not UTF-8 or UTF-16, or is over the size limit"
            left_out.append(Skipped(as_text(str(path)), reason))
    if path := paths.get(Kind.GOLD):
        gold = replace(gold, text=read_gold_text(path))
    return gold, left_out


def read_gold_text(path: files.Readable) -> str:
    return _read(path, legacy=True).strip()


def _read(path: files.Readable, legacy: bool = False) -> str:
    with files.open_text(path, legacy=legacy) as file:
        text = file.read(files.MAX_PAGE_BYTES + 1)
    if len(text) > files.MAX_PAGE_BYTES:
        raise CorpusError(f"{path} {files.OVER_LIMIT}; gold holds only the page's main text")
    if files.is_undecoded(text):
        lines = enumerate(text.split("\n"), 1)
        number = next(number for number, line in lines if files.is_undecoded(line))
        raise CorpusError(f"{path}, line {number} {files.NOT_UNICODE}")
    return text
