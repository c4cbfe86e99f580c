import gzip
import pickle
import zlib

import brotli
import pytest

try:
    from compression import zstd
except ImportError:
    from backports import zstd

from pithbench_corpora import CorpusError, UnreadablePage
from pithbench_corpora.files import MAX_PAGE_BYTES
from pithbench_corpora.own.warc import DAMAGED
from tests.corpora.helpers import BODY, HTML, URL, pages, record, skipped, write


def chunked(body):
    parts = (body[:9], body[9:], b"")
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in parts)


@pytest.fixture
def crawl(tmp_path):
    return lambda content: write(tmp_path, {"crawl.warc.gz": content}) / "crawl.warc.gz"


@pytest.mark.parametrize(
    ("packed", "pack"), [(False, bytes), (True, bytes), (False, gzip.compress)]
)
def test_only_html_responses_are_pages(crawl, packed, pack):
    records = [
        record(kind="request", packed=packed),
        record(packed=packed),
        record(Content_Type="image/png", packed=packed),
        record(status="404 Not Found", packed=packed),
        record(Content_Type="Application/XHTML+XML", packed=packed),
    ]
    path = crawl(pack(b"".join(records)))
    assert [(page.id, page.url, page.read()) for page in pages(path).values()] == [
        (URL, URL, HTML),
        (f"{URL} (2)", URL, HTML),
    ]
    assert skipped(path) == {
        "crawl.warc.gz, record 1": "WARC request record",
        "crawl.warc.gz, record 3": "not an HTML response",
        "crawl.warc.gz, record 4": "HTTP status 404",
    }


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (gzip.compress(BODY, mtime=0), {"Content_Encoding": "GZIP"}),
        (zlib.compress(BODY), {"Content_Encoding": "deflate"}),
        (brotli.compress(BODY), {"Content_Encoding": "br"}),
        (
            chunked(zlib.compress(BODY)),
            {"Content_Encoding": "deflate", "Transfer_Encoding": "chunked"},
        ),
        (BODY, {"Content_Encoding": "gzip", "Transfer_Encoding": "chunked"}),
    ],
    ids=["gzip", "deflate", "brotli", "chunked", "stored decoded"],
)
def test_content_and_transfer_encodings(crawl, body, headers):
    page = pages(crawl(record(body, **headers)))[URL]
    assert pickle.loads(pickle.dumps(page)).read() == HTML


def test_the_http_charset_wins_over_the_declared_one(crawl):
    html = '<meta charset="utf-8"><p>Привет</p>'
    path = crawl(record(html.encode("koi8-r"), Content_Type="text/html; charset=KOI8-R"))
    assert pages(path)[URL].read() == html


@pytest.mark.parametrize(
    ("pack", "encoding", "message"),
    [
        (bytes, "identity", "over the size limit"),
        (gzip.compress, "gzip", "over the size limit"),
        (lambda _: b"junk", "gzip", "cannot be decoded as 'gzip'"),
        (lambda _: b"junk", "compress", "cannot be decoded as 'compress'"),
    ],
)
def test_an_oversized_or_damaged_response_costs_only_itself(crawl, pack, encoding, message):
    bad = record(pack(b" " * (MAX_PAGE_BYTES + 1)), Content_Encoding=encoding)
    first, second = pages(crawl(bad + record())).values()
    with pytest.raises(UnreadablePage, match=message):
        first.read()
    assert second.read() == HTML


@pytest.mark.parametrize("packed", [False, True])
def test_a_crawl_cut_anywhere_keeps_its_whole_records_and_says_so(crawl, packed):
    whole = record(packed=packed)
    trailer = 16
    for cut in range(1, len(whole) - trailer):
        path = crawl(whole + whole[:cut])
        assert [page.read() for page in pages(path).values()] == [HTML], cut
        assert set(skipped(path).values()) == {DAMAGED}, cut


@pytest.mark.parametrize("edited", [b"Zweite, l\xc3\xa4ngere Zeile", b"Zw"])
def test_a_record_that_does_not_end_where_it_says_is_no_whole_page(crawl, capsys, edited):
    content = record(url=f"{URL}a") + record().replace(b"Zweite Zeile", edited) + record()
    found = pages(crawl(content))
    assert (found[f"{URL}a"].tags, found[URL].tags) == ({}, {"truncated": "body"})
    assert capsys.readouterr().err == ""


def test_a_folder_of_crawls_is_one_corpus(tmp_path):
    write(tmp_path, {"a.warc": record(), "b.WARC.gz": record(packed=True)})
    assert list(pages(tmp_path)) == [URL, f"{URL} (2)"]


def test_another_format_is_refused(crawl):
    with pytest.raises(
        CorpusError, match=r"holds no pages.*record 1: WARC file cut off or damaged"
    ):
        pages(crawl(HTML))


def raw_record(block, kind="response", url=URL, **headers):
    fields = {"WARC_Type": kind, "WARC_Target_URI": url, "Content_Length": len(block)} | headers
    head = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items())
    return f"WARC/1.1\r\n{head}\r\n".encode() + block + b"\r\n\r\n"


OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"
LONG = (HTML + "".join(f"<p>{number**3}</p>" for number in range(3000))).encode()


def bare_deflate(body):
    return zlib.compress(body, wbits=-zlib.MAX_WBITS)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (raw_record(OK + BODY, WARC_Truncated="length"), "length"),
        (raw_record(OK + BODY, WARC_Truncated=""), "unspecified"),
        (raw_record(OK + BODY, WARC_Segment_Number=1), "segment"),
        (record(chunked(BODY)[:-12], Transfer_Encoding="chunked"), "body"),
        (record(BODY[:30], Content_Length=str(len(BODY))), "body"),
        (record(BODY, Content_Length=str(len(BODY) + 9)), None),
        (record(chunked(BODY), Transfer_Encoding="chunked"), None),
        (record(BODY, Transfer_Encoding="chunked"), None),
    ],
    ids=range(8),
)
def test_a_page_that_was_stored_in_part_is_tagged(crawl, content, reason):
    page = pages(crawl(content))[URL]
    assert page.tags.get("truncated") == reason
    assert page.read().startswith("<html><body>")


@pytest.mark.parametrize(
    ("pack", "coding"),
    [
        (gzip.compress, "gzip"),
        (zlib.compress, "deflate"),
        (bare_deflate, "deflate"),
        (brotli.compress, "br"),
        (zstd.compress, "zstd"),
    ],
)
def test_a_compressed_body_without_its_end_is_tagged(crawl, pack, coding):
    bodies = (pack(LONG), pack(LONG)[:-500])
    whole, cut = pages(crawl(b"".join(record(b, Content_Encoding=coding) for b in bodies))).values()
    assert (whole.tags, whole.read()) == ({}, LONG.decode())
    assert cut.tags == {"truncated": "body"}


@pytest.mark.parametrize(
    "content",
    [
        raw_record(BODY, "resource", Content_Type="text/html"),
        raw_record(b"HTTP/1.1 100 Continue\r\n\r\n" + OK + BODY),
        raw_record(b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" * 2 + OK + BODY),
        raw_record(OK.replace(b"OK", b"OK\r\nContent-Type: text/plain") + BODY),
        record(Content_Type="text/html, text/html"),
        record(HTML.encode("utf-8-sig"), Content_Encoding="gzip"),
        record(HTML.encode("utf-16"), Content_Encoding="br"),
    ],
    ids=["resource", "100", "103", "two types", "joined types", "BOM", "UTF-16"],
)
def test_pages_in_less_usual_records(crawl, content):
    assert {id: page.read() for id, page in pages(crawl(content)).items()} == {URL: HTML}


@pytest.mark.parametrize("order", [1, -1])
def test_a_charset_counts_in_either_of_two_content_types(crawl, order):
    types = b"".join(
        [b"Content-Type: text/html\r\n", b"Content-Type: text/html; charset=koi8-r\r\n"][::order]
    )
    path = crawl(raw_record(b"HTTP/1.1 200 OK\r\n" + types + b"\r\n" + "<p>да".encode("koi8-r")))
    assert pages(path)[URL].read() == "<p>да"


def test_a_resource_takes_no_id_from_a_later_response(crawl):
    resource = raw_record(b"<p>resource", "resource", Content_Type="text/html")
    log = raw_record(b"log", "resource", Content_Type="text/plain")
    path = crawl(resource + log + record() + record())
    assert list(pages(path)) == [f"{URL} (3)", URL, f"{URL} (2)"]
    assert list(skipped(path).values()) == ["WARC resource record"]


def test_a_response_in_xhtml_is_read_as_xml(crawl):
    path = crawl(record(b"<html><title/><p>a</p></html>", Content_Type="application/xhtml+xml"))
    assert pages(path)[URL].read() == "<!DOCTYPE html><html><title></title><p>a</p></html>"
