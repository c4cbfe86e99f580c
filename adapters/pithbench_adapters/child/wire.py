"""How a request is sent: a JSON line, then the `html_bytes` bytes of the page.

The page is UTF-16, which both Python and Node convert at nearly the speed of a copy, and which
can hold lone surrogates. As a JSON string it would cost several percent of an extraction.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

CODEC = ("utf-16-le", "surrogatepass")


def encode_request(request: Mapping[str, Any], html: str) -> bytes:
    page = html.encode(*CODEC)
    return f"{json.dumps({**request, 'html_bytes': len(page)})}\n".encode() + page


def read_requests(stream: BinaryIO) -> Iterator[tuple[dict[str, Any], str]]:
    for line in stream:
        request = json.loads(line)
        yield request, stream.read(request.pop("html_bytes")).decode(*CODEC)
