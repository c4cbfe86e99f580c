"""How a request is sent: a JSON line, then the `html_bytes` bytes of the page.

As a JSON string, the page would cost several percent of an extraction.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

CODEC = ("utf-8", "surrogatepass")
#: Node cannot read a lone surrogate from UTF-8.
NODE_CODEC = ("utf-16-le", "surrogatepass")


def encode_request(request: Mapping[str, Any], page: bytes) -> bytes:
    return f"{json.dumps({**request, 'html_bytes': len(page)})}\n".encode() + page


def read_requests(stream: BinaryIO) -> Iterator[tuple[dict[str, Any], bytes]]:
    for line in stream:
        request = json.loads(line)
        yield request, stream.read(request.pop("html_bytes"))
