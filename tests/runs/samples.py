"""Corpora, extractors and work for tests of runs, which child processes can import."""

import io
import os
import time

from tests import pages

# Each paragraph reopens every font before it, so the tree grows with the square of the page.
FONT_BOMB = "".join(f'<p><font color="#{number:06x}">word {number}' for number in range(4000))


def spec(function):
    return f"python:tests.runs.samples:{function.__name__}"


def write_warc(path, urls, truncated=()):
    from warcio.statusandheaders import StatusAndHeaders
    from warcio.warcwriter import WARCWriter

    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
    with path.open("wb") as stream:
        writer = WARCWriter(stream)
        for number, url in enumerate(urls):
            body = pages.html(number).encode()
            cut = {"WARC-Truncated": "length"} if number in truncated else {}
            writer.write_record(
                writer.create_warc_record(
                    url, "response", io.BytesIO(body), len(body), "", cut, http_headers=headers
                )
            )
    return path


def hold_megabytes(megabytes):
    """Long enough for the watch to see it."""
    held = b"x" * (megabytes << 20)
    time.sleep(0.5 if megabytes else 0)
    return len(held) >> 20


def troubled(item):
    if item == "hangs":
        time.sleep(600)
    if item == "dies":
        os._exit(3)
    return int(item)


def greedy(html):
    hold_megabytes(450 if "Page 1<" in html else 900 if "Page 2<" in html else 0)
    return pages.perfect(html)


def in_markdown(html):
    return f"**{pages.perfect(html)}** [](https://example.org/no/words)"


def address(html, url):
    return url


def fails_on_page_1(html):
    if "Page 1<" in html and "FAILING" in os.environ:
        raise RuntimeError("401 Unauthorized")
    return pages.held(html)
