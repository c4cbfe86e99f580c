"""A sample of a corpus that is spread over its sites, and is the same on every machine."""

import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace

import cloudpickle

from pithbench import tags
from pithbench.storage.files import sha256
from pithbench.storage.scratch import filling
from pithbench_corpora import Corpus, Page, Skipped

# Stored runs and baselines name their pages by the sample's size alone, so this never changes.
SEED = "pithbench-sample-1"

_TURN_BY_TURN = """
    SELECT page FROM draws
    ORDER BY row_number() OVER (PARTITION BY site ORDER BY page), site LIMIT ?"""


def sampled(corpus: Corpus, choice: tags.Choice, size: int) -> Corpus:
    """The corpus with `size` of its chosen pages, in their own order.

    Sites take turns to give a page, so a large site gives no more than a small one until the small
    one runs out. A page with no site counts as a site of its own.
    """
    draws = (
        (_draw(page.site or page.id), _draw(page.id))
        for page in corpus.pages()
        if choice.holds(page.id, page.tags)
    )
    with filling(draws, "the list of pages") as database:
        database.execute("CREATE TABLE draws (site TEXT, page TEXT)")
        database.executemany("INSERT INTO draws VALUES (?, ?)", draws)
        drawn = {page for (page,) in database.execute(_TURN_BY_TURN, [min(size, 2**62)])}
    kept = (item for item in corpus.scan() if isinstance(item, Skipped) or _draw(item.id) in drawn)
    return replace(corpus, scan=_Spool(kept), shards=None)


def _draw(name: str) -> str:
    return sha256(SEED + name)[:16]


class _Spool:
    """Keeps pages on disk, so that each pass over a sample does not read the whole corpus."""

    def __init__(self, items: Iterable[Page | Skipped]) -> None:
        with filling(self, "the sample") as self._database:
            self._database.execute("CREATE TABLE items (item BLOB)")
            rows = ([cloudpickle.dumps(item)] for item in items)
            self._database.executemany("INSERT INTO items VALUES (?)", rows)

    def __call__(self) -> Iterator[Page | Skipped]:
        for (item,) in self._database.execute("SELECT item FROM items ORDER BY rowid"):
            yield pickle.loads(item)
