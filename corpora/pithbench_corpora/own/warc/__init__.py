"""The HTML pages of a WARC file."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from pithbench_corpora import files
from pithbench_corpora.own.ids import ClaimId, IfTaken
from pithbench_corpora.own.names import as_text, starts_as_html
from pithbench_corpora.own.pages.xhtml import HTML_TYPES, media_type
from pithbench_corpora.own.warc import bodies
from pithbench_corpora.own.warc.records import DAMAGE, Record, read_records
from pithbench_corpora.page import TRUNCATED, CorpusError, Page, Skipped, UnreadablePage

DAMAGED = "WARC file cut off or damaged, and not read past that point"


def scan(path: files.Readable, claim: ClaimId) -> Iterator[Page | Skipped]:
    return (item for _, item in scan_from(path, claim))


def scan_from(
    path: files.Readable, claim: ClaimId, offset: int = 0, number: int = 1
) -> Iterator[tuple[int | None, Page | Skipped]]:
    """One item a record, with where the record starts in the decompressed bytes.

    An interrupted crawl leaves a file that ends mid-record. Its whole records still count.
    """
    name = as_text(str(path))
    places = (f"{name}, record {each}" for each in count(number))
    try:
        # Decompressed here, since warcio refuses a file that was compressed as a whole.
        with files.open_bytes(path, offset, up_to_cut=True) as stream:
            for record in read_records(stream):
                yield record.offset, _item(record, next(places), claim)
    except DAMAGE:
        yield None, Skipped(next(places), DAMAGED)
    except files.READ_ERRORS as error:
        raise CorpusError(files.cannot_read(path, error)) from error


def _item(record: Record, where: str, claim: ClaimId) -> Page | Skipped:
    html_types = [each for each in record.content_types if media_type(each) in HTML_TYPES]
    is_typed = any(record.content_types)
    if not is_typed and record.status == "200" and _holds_html(record, where):
        html_types = ["text/html"]
    if reason := _why_no_page(record, is_html=bool(html_types)):
        return Skipped(where, reason)
    url = record.warc("WARC-Target-URI")
    is_plain = is_typed and record.kind == "response" and not record.continued
    is_plain = is_plain and media_type(record.http("Content-Type") or html_types[0]) in HTML_TYPES
    page_id = claim(url, where, IfTaken.NUMBER if is_plain else IfTaken.GIVE_WAY)
    if len(record.body) > files.MAX_PAGE_BYTES:
        return Page(page_id, partial(files.refuse_oversized, where), url)
    # As in a browser, the last content type counts, but a charset is not forgotten.
    content_type = max(reversed(html_types), key=lambda each: "charset" in each.lower())
    body, is_cut = bodies.transferred(record)
    read = partial(bodies.decode, body, content_type, record.http("Content-Encoding"), where)
    reason = _why_truncated(record) or ("body" if is_cut or record.overruns else "")
    return Page(page_id, read, url, tags={TRUNCATED: reason} if reason else {})


def _holds_html(record: Record, where: str) -> bool:
    """A browser, too, looks into a response that states no type."""
    body, _ = bodies.transferred(record)
    try:
        return starts_as_html(bodies.decode(body, "", record.http("Content-Encoding"), where))
    except UnreadablePage:
        return False


def _why_no_page(record: Record, is_html: bool) -> str | None:
    if record.kind == "resource" and is_html and record.warc("WARC-Target-URI"):
        return None
    if record.kind != "response":
        return f"WARC {record.kind} record"
    if record.status is None:
        return "not an HTTP response"
    if record.status != "200":
        return f"HTTP status {record.status}"
    return None if is_html else "not an HTML response"


def _why_truncated(record: Record) -> str:
    if record.warc("WARC-Segment-Number"):
        return "segment"
    if record.warc_headers.get_header("WARC-Truncated") is None:
        return ""
    return record.warc("WARC-Truncated").lower() or "unspecified"
