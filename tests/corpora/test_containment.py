"""A corpus reads only inside its own folder."""

import shutil

import pytest

from pithbench_corpora import CorpusError, Gold, find_page, open_corpus
from pithbench_corpora.own.folder import page_files
from pithbench_corpora.own.walk import LINK_OUT
from tests.corpora.helpers import HTML, lines, pages, record, skipped, write
from tests.corpora.test_tables import WRITERS

PRIVATE = {
    "page.html": "<p>private",
    "a.txt": "private",
    "a.md": "private",
    "a.gold.json": '{"title": "private"}',
    "drafts.json": '{"format": 2, "selection": "private"}',
    "crawl.warc": record(),
    "index.jsonl": lines({"html": "private"}),
}


@pytest.fixture
def corpus(tmp_path):
    write(tmp_path / "corpus-private", PRIVATE)
    return write(tmp_path / "corpus", {"a.html": HTML})


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize(
    "name",
    ["../corpus-private/page.html", "..\\gone.html", "{}-private/page.html", "out/page.html"],
)
def test_a_file_column_cannot_leave_the_folder(corpus, kind, name):
    (corpus / "out").symlink_to("../corpus-private")
    table = write(corpus, {f"t.{kind}": WRITERS[kind]([{"file": name.format(corpus)}])})
    outside = r"t\.\w+, \w+ \d: the file .* lies outside the corpus's folder"
    with pytest.raises(CorpusError, match=outside):
        pages(table / f"t.{kind}")
    with pytest.raises(CorpusError, match=outside):
        pages(table, file="file")


def test_a_shard_cannot_leave_the_folder(corpus):
    write(corpus, {"t.parquet": WRITERS["parquet"]([{"file": "a.html"}])})
    (shard,) = open_corpus(corpus / "t.parquet").shards()
    (corpus / "a.html").unlink()
    (corpus / "a.html").symlink_to("../corpus-private/page.html")
    with pytest.raises(CorpusError, match="outside"):
        list(shard())


def test_any_path_that_stays_inside_is_read(corpus, tmp_path):
    (tmp_path / "alias").symlink_to(corpus)
    (corpus / "b.html").symlink_to("a.html")
    names = ["../a.html", str(corpus / "a.html"), "../b.html"]
    write(corpus, {"index/t.jsonl": lines(*({"file": name} for name in names))})
    assert [page.read() for page in pages(tmp_path / "alias").values()] == [HTML] * 3


def test_links_that_leave_the_folder_are_skipped(corpus):
    for name in PRIVATE:
        (corpus / name).symlink_to(f"../corpus-private/{name}")
    (corpus / "out").symlink_to("../corpus-private")
    assert skipped(corpus) == dict.fromkeys([*PRIVATE, "out"], LINK_OUT)
    for page in (*pages(corpus).values(), find_page(corpus / "a.html")):
        assert (page.id, page.gold, page.tags) == ("a", Gold(), {})
    with pytest.raises(CorpusError, match=r"a\.txt is a link that leads outside"):
        list(page_files(corpus))


def test_a_link_that_the_user_names_is_followed(corpus):
    (corpus / "b.html").symlink_to("../corpus-private/page.html")
    assert pages(corpus / "b.html")["b"].read() == "<p>private"


@pytest.mark.parametrize("name", ["../corpus-private/page.html", "{}/corpus-private/page.html"])
def test_a_table_in_an_archive_names_only_its_members(corpus, tmp_path, name):
    write(corpus, {"t.jsonl": lines({"file": name.format(tmp_path)})})
    archive = shutil.make_archive(tmp_path / "packed", "zip", corpus)
    with pytest.raises(CorpusError, match="does not exist"):
        pages(archive)
