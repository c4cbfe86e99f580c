"""Pages as other tools store them."""

import base64
import gzip
import json
import zlib
from pathlib import Path

import pytest

from pithbench_corpora import CorpusError, UnreadablePage
from tests.corpora.helpers import BODY, HTML, URL, lines, pages, record, skipped, write
from tests.corpora.test_tables import as_parquet

INPUTS = Path(__file__).parent / "data"


@pytest.mark.parametrize(
    "name",
    [
        *("pages.jsonl.zst", "pages.jsonl.xz", "pages.jsonl.bz2"),
        *("scrapy.jl", "pandas-indented.json", "gzipped-cells.parquet"),
    ],
)
def test_tables(name):
    found = [
        (p.id, p.url, p.read(), p.gold.text, p.gold.date) for p in pages(INPUTS / name).values()
    ]
    assert found == [
        (
            f"00{n}",
            f"https://site{n}.example/a",
            f"<p>Café mill {n} “turns”</p>",
            f"Café mill {n} “turns”",
            f"2024-03-0{n}",
        )
        for n in (1, 2)
    ]


@pytest.mark.parametrize(
    ("name", "url", "end"),
    [
        ("browser.har", "https://a.example/", "<p>x</p>"),
        ("no-content-type.warc", "https://a.example/", "<p>two</p>"),
        ("singlefile.html", "https://a.example/story", "<p>Café</p>"),
        ("python-bytes.csv", None, "<p>Café à Noël</p>\n<p>turns</p>"),
    ],
)
def test_one_page(name, url, end):
    (page,) = pages(INPUTS / name).values()
    assert (page.url, page.read()[-len(end) :]) == (url, end)


def test_lists_as_numpy_writes_them():
    page = pages(INPUTS / "numpy-lists.csv")["a"]
    assert page.gold.with_snippets == ("tide", "turns")
    assert page.gold.without_snippets == ("mill", "Log in")
    assert page.tags == {"lang": "de", "type": "news"}


def test_a_cell_in_zlib_fails_with_the_cause(tmp_path):
    write(tmp_path, {"a.parquet": as_parquet([{"html": zlib.compress(BODY)}])})
    with pytest.raises(UnreadablePage, match="row 1 is compressed with zlib"):
        pages(tmp_path / "a.parquet")["1"].read()


@pytest.mark.parametrize(
    "comment",
    [
        "<!-- saved from url=(0019)https://a.example/b -->",
        "<!-- Mirrored from a.example/b by HTTrack Website Copier/3.x -->",
    ],
)
def test_a_saved_page_gives_its_address_but_keeps_its_id(tmp_path, comment):
    write(tmp_path, {"a.html": comment + HTML, "t.jsonl": lines({"file": "a.html"})})
    assert pages(tmp_path / "a.html")["a"].url == "https://a.example/b"
    assert pages(tmp_path / "t.jsonl")["1"].url == "https://a.example/b"


def test_a_response_of_no_type_is_a_page_if_it_holds_html(tmp_path):
    crawl = record(gzip.compress(BODY), Content_Type="", Content_Encoding="gzip")
    write(tmp_path, {"a.warc": crawl + record(b"\x89PNG", Content_Type="")})
    assert pages(tmp_path)[URL].read() == HTML
    assert skipped(tmp_path) == {"a.warc, record 2": "not an HTML response"}


def entry(text=HTML, status=200, mime="text/html", url=URL, headers=(), **content):
    content |= {"mimeType": mime, "text": text}
    response = {"status": status, "headers": list(headers), "content": content}
    return {"request": {"url": url}, "response": response}


def test_har(tmp_path):
    declared = "<meta charset=koi8-r><p>да"
    charset = {"name": "Content-Type", "value": "text/html; charset=cp1251"}
    entries = [
        entry(declared),
        entry(
            base64.b64encode("<p>да".encode("cp1251")).decode(),
            headers=[charset],
            encoding="base64",
        ),
        entry(status=304, mime="x-unknown"),
        entry("<p>cut", size=10**6),
        entry(status=302),
        entry(mime="image/png"),
        entry(None),
        entry() | {"_resourceType": "xhr"},
        entry(url="data:text/html,a"),
        {"request": {"url": URL}},
    ]
    log = {"log": {"pages": [{"title": "entries"}], "entries": entries, "version": "1.2"}}
    write(tmp_path, {"a.HAR": json.dumps(log, indent=2).encode("utf-8-sig")})
    assert [(page.id, page.read(), page.tags) for page in pages(tmp_path).values()] == [
        (URL, declared, {}),
        (f"{URL} (2)", "<p>да", {}),
        (f"{URL} (3)", HTML, {}),
        (f"{URL} (4)", "<p>cut", {"truncated": "body"}),
    ]
    assert list(skipped(tmp_path).values()) == [
        "HTTP status 302",
        "not an HTML response",
        "response without its body; save the HAR file with content",
        "frame or fragment that a page loaded",
        "not an HTTP response",
        "HAR entry without a request and a response",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [("[]", "is no HAR file"), ('{"log": {"entries": [{"a": 1}', "entry 2 is not valid JSON")],
)
def test_a_bad_har_file_is_refused(tmp_path, content, message):
    with pytest.raises(CorpusError, match=message):
        pages(write(tmp_path, {"a.har": content}) / "a.har")
