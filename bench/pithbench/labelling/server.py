"""The labelling page and its requests, on loopback, for whoever knows its address.

GET /TOKEN/                the page
GET /TOKEN/pages           each page's id and status
GET /TOKEN/page?id=ID      a page's blocks and gold
GET /TOKEN/site?id=ID      the rules of its site, and how they fit the other pages
PUT /TOKEN/page?id=ID      save a `SaveRequest`
PUT /TOKEN/preview?id=ID   the Markdown that it would write
"""

import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import msgspec

from pithbench.errors import InputError
from pithbench.labelling.folder import Conflict, Folder, SaveRequest
from pithbench.labelling.gold import digest
from pithbench.report.export.html.bundle import render_page
from pithbench_corpora import CorpusError

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 64 * 2**20
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server(ThreadingHTTPServer):
    """With port 0, the system picks a free one."""

    def __init__(self, folder: Folder, port: int = 0) -> None:
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise InputError(
                f"cannot listen on port {port}: {error.strerror}; give another --port, or none"
            ) from None
        self.token = secrets.token_urlsafe(24)
        self.serve(folder)

    def serve(self, folder: Folder) -> None:
        """The browser keeps unsaved edits under the folder's `identity`."""
        self.folder, root = folder, folder.root.resolve()
        about = {"name": root.name, "identity": digest(str(root))}
        self.page = render_page("pithbench.labelling", "label", about)

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.server_port}/{self.token}/"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 60

    def do_GET(self) -> None:
        folder = self.server.folder
        match self._admitted():
            case "", _:
                self._send(HTTPStatus.OK, "text/html", self.server.page)
            case "pages", _:
                self._answer(folder.listing)
            case "page", page_id:
                self._answer(lambda: folder.open(page_id))
            case "site", page_id:
                self._answer(lambda: folder.site(page_id))
            case _, _:
                self._refuse(HTTPStatus.NOT_FOUND, "there is nothing at this address")

    def do_PUT(self) -> None:
        match self._admitted():
            case "page", page_id:
                self._answer(lambda: self.server.folder.save(page_id, self._label()))
            case "preview", page_id:
                self._answer(lambda: self.server.folder.preview(page_id, self._label()))
            case _, _:
                self._refuse(HTTPStatus.NOT_FOUND, "there is nothing to save at this address")

    def log_message(self, format: str, *args: object) -> None:
        """A log would show the token."""

    def _admitted(self) -> tuple[str, str] | None:
        """What is asked for, and the page's id. None if the request has been refused.

        The host's name keeps out a site whose own name has been pointed at this machine.
        """
        hosts = [f"{name}:{self.server.server_port}" for name in (HOST, "localhost")]
        host = self.headers["Host"]
        path, _, query = self.path.partition("?")
        token, slash, name = path.removeprefix("/").partition("/")
        if (
            host in hosts
            and self.headers["Origin"] in (None, f"http://{host}")
            and secrets.compare_digest(token.encode(), self.server.token.encode())
            and slash
        ):
            return name, parse_qs(query).get("id", [""])[0]
        self._refuse(HTTPStatus.FORBIDDEN, "open the address that `pithbench label` last printed")
        return None

    def _label(self) -> SaveRequest:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length[:20]) > MAX_REQUEST_BYTES:
            raise InputError(
                f"a label must state its length, of {MAX_REQUEST_BYTES:,} bytes at most"
            )
        try:
            return msgspec.json.decode(self.rfile.read(int(length[:20])), type=SaveRequest)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise InputError(f"this is no label: {error}") from None

    def _answer(self, work: Callable[[], object]) -> None:
        try:
            result = work()
        except Conflict as conflict:
            self._refuse(HTTPStatus.CONFLICT, str(conflict), revision=conflict.revision)
        except (InputError, CorpusError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except OSError as error:
            self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))
        else:
            self._send(HTTPStatus.OK, "application/json", json.dumps(result))

    def _refuse(self, status: HTTPStatus, error: str, **more: str) -> None:
        self._send(status, "application/json", json.dumps({"error": error, **more}))

    def _send(self, status: HTTPStatus, media_type: str, text: str) -> None:
        body = text.encode(errors="replace")
        about = {"Content-Type": f"{media_type}; charset=utf-8", "Content-Length": str(len(body))}
        with suppress(ConnectionError):  # The tab was closed or reloaded.
            self.send_response(status)
            for name, value in (_HEADERS | about).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
