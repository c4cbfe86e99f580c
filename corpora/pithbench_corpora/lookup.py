"""From a file's path or `CORPUS:ID` to one page."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pithbench_corpora.catalog import CATALOG
from pithbench_corpora.opening import open_corpus, silent
from pithbench_corpora.own import open_page
from pithbench_corpora.own.names import ARCHIVES, CRAWLS, TABLES, identify
from pithbench_corpora.own.pages import read_html
from pithbench_corpora.own.tables.columns import Columns
from pithbench_corpora.page import Corpus, CorpusError, Page

NAMED_CHOICES = 5


def find_page(
    text: str | Path, notify: Callable[[str], None] = silent, columns: Columns | None = None
) -> Page:
    """The page in a file, with any gold beside it, or that of `CORPUS:ID`.

    The start of an id will do, if only one page has it.
    """
    # Unlike Path's, these functions accept any text, such as "~x" or a very long address.
    name = os.path.expanduser(text)  # noqa: PTH111
    if os.path.isdir(name):  # noqa: PTH112
        raise CorpusError(f"{text} is a folder; give one of its files, or {text}:ID")
    if os.path.exists(name):  # noqa: PTH110
        if Path(name).is_file() and identify(Path(name)).kind in (*TABLES, *ARCHIVES, *CRAWLS):
            raise CorpusError(f"{text} holds many pages; name one as {text}:ID")
        try:
            return open_page(Path(name))
        except CorpusError as problem:
            notify(f"The page is read without its gold: {problem}")
            return Page(Path(name).stem, partial(read_html, Path(name)))
    # Paths and ids may both hold colons.
    for colon in (place for place, character in enumerate(name) if character == ":"):
        if (corpus := name[:colon]) in CATALOG or os.path.exists(corpus):  # noqa: PTH110
            return _by_id(open_corpus(corpus, notify, columns), name[colon + 1 :])
    raise CorpusError(
        f"cannot read {text}: No such file; give the path of a page, or CORPUS:ID, "
        f"where CORPUS is a path or one of {', '.join(CATALOG)}"
    )


def _by_id(corpus: Corpus, start: str) -> Page:
    found: list[Page] = []
    count = 0
    for page in corpus.pages():
        if page.id == start:
            return page
        if page.id.startswith(start):
            count += 1
            if count <= NAMED_CHOICES:
                found.append(page)
    if count == 1:
        return found[0]
    if not count:
        example = next(corpus.pages()).id
        raise CorpusError(
            f"no id in {corpus.name} starts with {start!r}; its ids look like {example!r}"
        )
    ids = ", ".join(page.id for page in found) + ", …" * (count > NAMED_CHOICES)
    raise CorpusError(
        f"{count} ids in {corpus.name} start with {start!r} ({ids}); give more of the id"
    )
