import gzip
import pickle

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pithbench_corpora import CorpusError, open_corpus
from pithbench_corpora.own import shards
from tests.corpora.helpers import HTML, URL, plain, record, write


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_PAGES", 3)


def crawl(packed):
    return b"".join(
        record(kind="request", packed=packed)
        + record(b"<p>%d" % number, f"{URL}{number % 4}", packed=packed)
        for number in range(10)
    )


def parquet(path, group):
    rows = [
        {"url": f"{URL}{n % 2}" if n % 3 else None, "html": None if n == 4 else f"<p>{n}"}
        for n in range(11)
    ]
    pq.write_table(pa.Table.from_pylist(rows), path, row_group_size=group)
    return path


def check_shards(path):
    """In any order and in any process, they give what a scan gives. Returns how many there are."""
    corpus = pickle.loads(pickle.dumps(open_corpus(path)))
    found = pickle.loads(pickle.dumps(list(corpus.shards())))
    read = [plain(shard()) for shard in found]
    assert [item for items in read for item in items] == plain(corpus.scan())
    assert [plain(shard()) for shard in found[::-1]] == read[::-1]
    assert [plain(shard()) for shard in found[::2]] == read[::2]
    return len(found)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("end", [None, -40])
def test_shards_of_a_crawl_even_if_it_is_cut_off(tmp_path, packed, end):
    assert check_shards(write(tmp_path, {"a.warc": crawl(packed)[:end]}) / "a.warc") == 4


@pytest.mark.parametrize("group", [2, 100])
def test_shards_of_parquet(tmp_path, group):
    assert check_shards(parquet(tmp_path / "a.parquet", group)) == 4


def test_large_rows_make_short_shards(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 1000)
    pq.write_table(pa.table({"html": ["<p>" + "x" * 600] * 6}), tmp_path / "a.parquet")
    assert check_shards(tmp_path / "a.parquet") == 3


def test_shards_of_folders(tmp_path):
    files = {"a.warc": crawl(False), "b.log": "", "c.warc.gz": crawl(True)}
    assert check_shards(write(tmp_path / "crawls", files)) == 9
    tables = write(tmp_path / "tables", {"_SUCCESS": ""})
    parquet(tables / "a.parquet", 5), parquet(tables / "b.parquet", 5)
    assert check_shards(tables) == 9


def test_what_cannot_be_entered_has_no_shards(tmp_path):
    write(
        tmp_path,
        {"a.warc.gz": gzip.compress(crawl(False)), "b/a.warc": crawl(True), "b/a.html": HTML},
    )
    assert list(open_corpus(tmp_path / "a.warc.gz").shards()) == []
    assert list(open_corpus(tmp_path / "b").shards()) == []


def test_an_id_that_two_shards_share_is_refused(tmp_path):
    pq.write_table(pa.table({"id": [1, 2, 3, 4, 1], "html": [HTML] * 5}), tmp_path / "a.parquet")
    with pytest.raises(CorpusError, match=r"row 5: duplicate id '1', first used by .*row 1"):
        list(open_corpus(tmp_path / "a.parquet").shards())
