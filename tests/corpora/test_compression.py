import bz2
import gzip
import io
import lzma
import tarfile

import pytest
from xopen import zstd

from pithbench_corpora import CorpusError, UnreadablePage, compression, open_corpus
from pithbench_corpora.own import shards
from tests.corpora.helpers import BODY, HTML, TEXT, URL, lines, pages, record, skipped, write

FORMATS = {"GZ": gzip.compress, "bz2": bz2.compress, "Xz": lzma.compress, "zst": zstd.compress}


@pytest.fixture(params=FORMATS)
def pack(request, tmp_path):
    def make(name, content):
        name = f"{name}.{request.param}"
        return write(tmp_path, {name: FORMATS[request.param](content)}) / name

    return make


def tar():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as packed:
        member = tarfile.TarInfo("a.html")
        member.size = len(BODY)
        packed.addfile(member, io.BytesIO(BODY))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", BODY),
        ("a.JSONL", lines({"html": HTML}).encode()),
        ("a.csv", f'html\n"{HTML}"'.encode("cp1252")),
        ("a.warc", record()),
        ("a.tar", tar()),
    ],
    ids=range(5),
)
def test_every_kind_in_every_format_alone_or_in_a_folder(pack, name, content):
    path = pack(name, content)
    for corpus in (path, path.parent):
        assert [page.read() for page in pages(corpus).values()] == [HTML]
    path.write_bytes(path.read_bytes()[:30])
    with pytest.raises(CorpusError, match="damaged"):
        [page.read() for page in pages(path).values()]


def test_a_compressed_copy_is_no_second_page(pack, tmp_path):
    copy = pack("a.html", BODY)
    pack("a.txt", TEXT.encode())
    assert pages(write(tmp_path, {"a.html": HTML}))["a"].gold.text == TEXT
    assert skipped(tmp_path) == {copy.name: "compressed copy of a file beside it"}


def test_the_bytes_count_and_not_the_ending(tmp_path):
    found = pages(write(tmp_path, {"a.html.xz": HTML, "b.html.gz": bz2.compress(BODY)}))
    assert [page.read() for page in found.values()] == [HTML] * 2


def test_a_crawl_that_is_compressed_as_a_whole_has_no_shards(pack, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_PAGES", 1)
    corpus = open_corpus(pack("a.warc", record() + record(url=f"{URL}b")))
    assert (len(list(corpus.pages())), list(corpus.shards())) == (2, [])


def test_bombs_are_stopped(tmp_path, monkeypatch):
    bomb = zstd.compress(b" " * 10**7) * 10_000
    write(tmp_path, {"a.html.zst": bomb, "b.jsonl.zst": bomb})
    with pytest.raises(UnreadablePage, match="over the size limit of 32 MB"):
        pages(tmp_path / "a.html.zst")["a"].read()
    monkeypatch.setattr(compression, "ALWAYS_ALLOWED_BYTES", 10**6)
    monkeypatch.setattr(compression, "MAX_RATIO", 10)
    with pytest.raises(CorpusError, match=r"b\.jsonl\.zst is over the limit: it unpacks to"):
        pages(tmp_path / "b.jsonl.zst")
