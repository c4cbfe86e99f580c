"""From a name or a path to a corpus."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from pithbench_corpora import builtin
from pithbench_corpora.catalog import CATALOG
from pithbench_corpora.download import corpus_dir, install, is_fetched
from pithbench_corpora.own import open_path
from pithbench_corpora.own.tables.columns import Columns, checked
from pithbench_corpora.page import Corpus, CorpusError, Page, Skipped


def silent(message: str) -> None:
    pass


def open_corpus(
    name_or_path: str | Path, notify: Callable[[str], None] = silent, columns: Columns | None = None
) -> Corpus:
    """A corpus of the catalog, downloaded on first use, or the user's file or folder.

    `columns` says what a table calls our columns, as in `{"html": "body"}`.
    """
    # Unlike Path's, this function leaves a name such as "~draft.html" as it is.
    path = Path(os.path.expanduser(name_or_path))  # noqa: PTH111
    if isinstance(name_or_path, str) and name_or_path in CATALOG:
        if path.exists():
            notify(f"{path} names a corpus of the catalog; for your own, write ./{path}")
        return _open_named(name_or_path, notify)
    if not name_or_path or not path.exists():
        raise CorpusError(
            f"no corpus, file or folder is named {str(name_or_path)!r}; "
            f"give a path or one of {', '.join(CATALOG)}"
        )
    return open_path(path, notify, checked(columns))


def fetch(name: str, source: Path | None = None, notify: Callable[[str], None] = silent) -> Path:
    """Download a public corpus, or import an archive or a clone. Return its folder.

    A copy that is already in the cache is checked, and replaced only if it is damaged.
    """
    pins = {name: entry.pin for name, entry in CATALOG.items() if entry.pin}
    if name not in pins:
        cause = "is built in and needs no fetching" if name in CATALOG else "is no public corpus"
        raise CorpusError(f"{name!r} {cause}; fetch one of {', '.join(pins)}")
    if source is not None and not source.exists():
        raise CorpusError(f"{source} does not exist; give the path of an archive or a clone")
    return install(name, pins[name], source, notify)


def _open_named(name: str, notify: Callable[[str], None]) -> Corpus:
    entry = CATALOG[name]
    if not is_fetched(name):
        fetch(name, notify=notify)
        notify(f"{name}: {entry.credit} ({entry.licence})")
    folder = corpus_dir(name, entry.pin) if entry.pin else builtin.FOLDER
    scan = partial(_scan_named, name, folder)
    return Corpus(name, scan, entry.credit, entry.licence, entry.published_metric)


def _scan_named(name: str, folder: Path) -> Iterator[Page | Skipped]:
    """Files can vanish from a cache. A corpus that has shrunk must not give figures."""
    entry = CATALOG[name]
    remedy = f"run `pithbench corpus fetch {name}`" if entry.pin else "install pithbench again"
    damaged = CorpusError(f"the copy of {name} in {folder} is damaged; {remedy}")
    pages = 0
    try:
        for item in entry.load(folder):
            pages += isinstance(item, Page)
            yield item
    except (OSError, ValueError) as error:
        raise damaged from error
    if pages < entry.pages:
        raise damaged
