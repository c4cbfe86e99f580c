import shutil

import pytest

from pithbench_corpora.own.folder import page_files
from tests.corpora.helpers import HTML, pages, write


def addresses(path):
    return [page.url for page in pages(path).values()]


@pytest.mark.parametrize(
    ("file", "address"),
    [
        ("docs.example.org/guide/index.html", "https://docs.example.org/guide/"),
        ("crawl/2024/news.bbc.co.uk/a b#ö.html.gz", "https://news.bbc.co.uk/a%20b%23%C3%B6.html"),
        ("www.heise.de/view.php?id=3.html", "https://www.heise.de/view.php?id=3"),
        ("a.example/index.html@p=2", "https://a.example/?p=2"),
        ("a.example/v1.2/b.com/a.html.1", "https://a.example/v1.2/b.com/a.html"),
        ("github.com/docs.example.org/Node.js", "https://github.com/docs.example.org/Node.js"),
        ("example.com/www.example.com/@me", "https://www.example.com/@me"),
        ("localhost_8000/a.html", "http://localhost:8000/a.html"),
        ("127.0.0.1:8000/a.html", "http://127.0.0.1:8000/a.html"),
        *(
            (f"{folder}/a.html", None)
            for folder in (
                *("v1.2", "pages.old", "pages.new", "news.de", "docs.v1.zip", "1.2.3.4", "10.1.2"),
                *("2024.03.09", "crawl_2024", "node.js", "ASP.NET", "pages.test", "com", "co.uk"),
            )
        ),
    ],
)
def test_the_address_of_a_mirrored_page(tmp_path, file, address):
    assert addresses(write(tmp_path, {file: HTML})) == [address]


@pytest.mark.parametrize(
    "files",
    [{"heise.de/robots.txt": ""}, {"heise.de/x/a.html": '<a href="https://www.heise.de/b">'}],
)
def test_a_doubtful_host_is_borne_out_by_its_files(tmp_path, files):
    write(tmp_path, {"heise.de/x/a.html": HTML} | files)
    assert addresses(tmp_path) == ["https://heise.de/x/a.html"]


def test_the_host_itself_or_an_archive_of_it(tmp_path, monkeypatch):
    host = write(tmp_path / "m" / "docs.example.org", {"a.html": HTML, "x/b.html": HTML})
    monkeypatch.chdir(host)
    expected = ["https://docs.example.org/a.html", "https://docs.example.org/x/b.html"]
    for corpus in (
        host,
        ".",
        shutil.make_archive(tmp_path / "crawl", "zip", host.parent),
        shutil.make_archive(tmp_path / "crawl", "gztar", tmp_path, "m"),
        shutil.make_archive(tmp_path / host.name, "zip", host),
    ):
        assert addresses(corpus) == expected
    assert [each.page.url for each in page_files(host.relative_to(host))] == expected
    assert {id: page.site for id, page in pages(host).items()} == dict.fromkeys(
        ["a", "x/b"], "example.org"
    )


def test_a_project_of_httrack_is_no_host(tmp_path):
    stated = "<!-- Mirrored from b.example/a?page=2 by HTTrack Website Copier/3.x -->"
    files = {"hts-cache/new.lst": "", "index.html": HTML, "b.example/a4f2c.html": stated + HTML}
    assert addresses(write(tmp_path / "a.com", files)) == [None, "https://b.example/a?page=2"]
