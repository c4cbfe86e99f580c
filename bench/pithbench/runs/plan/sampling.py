"""A sample of a corpus that is spread over its sites, and is the same on every machine."""

from collections.abc import Iterable

from pithbench.storage.files import sha256
from pithbench.storage.scratch import filling
from pithbench_corpora import Page

# A stored run names its sample by the size alone, so the seed and the method never change.
SEED = "pithbench-sample-1"
_CODEC = ("utf-8", "surrogatepass")
_TURN_BY_TURN = """
    SELECT id FROM draws
    ORDER BY row_number() OVER (PARTITION BY site ORDER BY page), site LIMIT ?"""


def sample_ids(pages: Iterable[Page], size: int) -> frozenset[str]:
    """The ids of `size` pages.

    Sites take turns to give a page, so a large site gives no more than a small one until the small
    one runs out. A page with no site counts as a site of its own.
    """
    draws = ((_draw(p.site or p.id), _draw(p.id), p.id.encode(*_CODEC)) for p in pages)
    with filling(draws, "the list of pages") as database:
        database.execute("CREATE TABLE draws (site TEXT, page TEXT, id BLOB)")
        database.executemany("INSERT INTO draws VALUES (?, ?, ?)", draws)
        drawn = database.execute(_TURN_BY_TURN, [min(size, 2**62)])
        return frozenset(page_id.decode(*_CODEC) for (page_id,) in drawn)


def _draw(name: str) -> str:
    return sha256(SEED + name)[:16]
