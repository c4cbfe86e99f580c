"""What is read: built-in pages, public corpora and the user's own files, as streams of pages."""

from pithbench_corpora.cache import cache_dir, is_fetched
from pithbench_corpora.catalog import CATALOG
from pithbench_corpora.lookup import find_page
from pithbench_corpora.opening import fetch, open_corpus
from pithbench_corpora.own.tables import read_rows
from pithbench_corpora.own.tables.columns import parse_columns
from pithbench_corpora.page import (
    TRUNCATED,
    Corpus,
    CorpusError,
    Gold,
    Page,
    SentinelBlock,
    Shard,
    Skipped,
    UnreadablePage,
)

__all__ = [
    "CATALOG",
    "TRUNCATED",
    "Corpus",
    "CorpusError",
    "Gold",
    "Page",
    "SentinelBlock",
    "Shard",
    "Skipped",
    "UnreadablePage",
    "cache_dir",
    "fetch",
    "find_page",
    "is_fetched",
    "open_corpus",
    "parse_columns",
    "read_rows",
]
