"""A client of OpenAI's chat completions. It talks to one address, and keeps the key to itself."""

import json
import os
import re
import socket
from typing import Any
from urllib.parse import urlsplit

from . import offline
from .driver import MAX_MESSAGE_CHARS, PageFailure, SetupError

CONNECT_TIMEOUT_S = 10
BACKOFF_S = 0.5
RETRIED = (429, *range(500, 600))
# No status says it, so these are the words of OpenAI, vLLM, llama.cpp, Anthropic and Google.
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum (model length|number of tokens)|too (long|large)"
    r"|too many tokens",
    re.IGNORECASE,
)


class ChatServer:
    def __init__(self, base_url: str, key_variable: str, retries: int) -> None:
        import urllib3

        host, port, self._url = _address(base_url)
        self._key = os.environ.get(key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SetupError(f"{key_variable} holds more than a key: check its value")
        if not isinstance(retries, int) or retries < 0:
            raise SetupError(f"option retries takes a whole number, not {retries!r}")
        offline.allow(host, port)
        try:
            socket.create_connection((host, port), CONNECT_TIMEOUT_S).close()
        except OSError as error:
            raise SetupError(
                f"cannot reach {host} on port {port} ({error.strerror or error}): "
                "start the server, or check base_url"
            ) from None
        again = urllib3.Retry(
            total=retries,
            allowed_methods=None,
            status_forcelist=RETRIED,
            backoff_factor=BACKOFF_S,
            raise_on_status=False,
        )
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        headers["Content-Type"] = "application/json"
        self._pool = urllib3.PoolManager(retries=again, headers=headers)
        self._key_variable = key_variable

    def complete(self, body: dict[str, Any]) -> tuple[str, dict[str, int | None]]:
        """The answer, and the tokens that the server counted."""
        response = self._pool.request("POST", self._url, body=json.dumps(body), redirect=False)
        said = response.data.decode(errors="replace")
        if response.status != 200:
            raise self._refusal(response.status, said)
        try:
            reply = json.loads(said)
            choice = reply["choices"][0]
            text, counted = choice["message"]["content"] or "", dict(reply.get("usage") or {})
            if isinstance(text, list):
                text = "".join(part.get("text", "") for part in text)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise PageFailure(f"the answer is no chat completion: {self._quoted(said)}") from None
        usage = {
            name: count if isinstance(count := counted.get(name), int) else None
            for name in ("prompt_tokens", "completion_tokens")
        }
        if choice.get("finish_reason") == "length":
            reason = "the answer was cut off: raise max_tokens, or the server's context length"
            raise PageFailure(reason, "limit", **usage)
        if choice.get("finish_reason") == "content_filter":
            raise PageFailure("the server's content filter stopped the answer", "error", **usage)
        return str(text), usage

    def _refusal(self, status: int, said: str) -> PageFailure:
        detail = f"the server answered {status}: {self._quoted(said)}"
        if status == 413 or (status != 429 and _TOO_LONG.search(said)):
            return PageFailure(f"the page is too long for the model: {detail}", "limit")
        return PageFailure(detail + f"; check {self._key_variable}" * (status in (401, 403)))

    def _quoted(self, said: str) -> str:
        """Some servers repeat a key that they refuse, and errors are stored."""
        for spelling in (self._key, json.dumps(self._key)[1:-1].replace("/", r"\/")):
            said = said.replace(spelling, "[key]") if spelling else said
        return " ".join(said.split())[:MAX_MESSAGE_CHARS]


def _address(base_url: str) -> tuple[str, int, str]:
    try:
        parts = urlsplit(base_url)
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
    except (ValueError, KeyError):
        port = 0
    if not port or parts.scheme not in ("http", "https") or not parts.hostname:
        raise SetupError("base_url is no address: write one such as http://localhost:8080/v1")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
    return parts.hostname, port, parts._replace(path=path).geturl()
