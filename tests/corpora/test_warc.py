import gzip
import io
import pickle
import zlib

import brotli
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from pithbench_corpora import CorpusError, UnreadablePage
from pithbench_corpora.files import MAX_PAGE_BYTES
from pithbench_corpora.own.warc import DAMAGED
from tests.corpora.helpers import HTML, pages, skipped, write

URL = "https://example.org/"
BODY = HTML.encode()


def record(body=BODY, url=URL, status="200 OK", kind="response", packed=False, **headers):
    fields = {"Content_Type": "text/html"} | headers
    http = [(name.replace("_", "-"), value) for name, value in fields.items()]
    buffer = io.BytesIO()
    writer = WARCWriter(buffer, gzip=packed)
    writer.write_record(
        writer.create_warc_record(
            url,
            kind,
            payload=io.BytesIO(body),
            length=len(body),
            http_headers=StatusAndHeaders(status, http, protocol="HTTP/1.1"),
        )
    )
    return buffer.getvalue()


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


def test_a_folder_of_crawls_is_one_corpus(tmp_path):
    write(tmp_path, {"a.warc": record(), "b.WARC.gz": record(packed=True)})
    assert list(pages(tmp_path)) == [URL, f"{URL} (2)"]


def test_another_format_is_refused(crawl):
    with pytest.raises(
        CorpusError, match=r"holds no pages.*record 1: WARC file cut off or damaged"
    ):
        pages(crawl(HTML))
