import io
import json

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from pithbench_corpora import Skipped, open_corpus

TEXT = "Grüße aus Köln – “schön”.\nZweite Zeile."
HTML = f"<html><body>\n<p>{TEXT}</p>\n</body></html>\n"
BODY = HTML.encode()
URL = "https://example.org/"


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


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


def pages(path, **columns):
    return {page.id: page for page in open_corpus(str(path), columns=columns).pages()}


def plain(items):
    """Pages and skips as values that compare."""
    return [
        item
        if isinstance(item, Skipped)
        else (item.id, item.read(), item.url, item.gold, item.tags)
        for item in items
    ]


def skipped(path):
    """Each reason, by the last part of the place."""
    items = open_corpus(str(path)).scan()
    return {i.where.rpartition("/")[2]: i.reason for i in items if isinstance(i, Skipped)}
