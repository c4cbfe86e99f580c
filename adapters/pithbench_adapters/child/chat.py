"""A client of OpenAI's chat completions. It talks to one address, and keeps the key to itself."""

import json
import math
import os
import re
import socket
from collections.abc import Set
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from . import offline
from .driver import MAX_MESSAGE_CHARS, PageFailure, SetupError

CONNECT_TIMEOUT_S = 10
BACKOFF_S = 0.5
RETRIED = (408, 429, *range(500, 600))
#: Beside those, a new key or more credit mends these.
NOT_ADMITTED = (401, 402, 403)
_UNSUPPORTED = re.compile(r"unsupported|not supported|does not support|deprecated", re.IGNORECASE)
# In the words of OpenAI and vLLM, and of Anthropic.
_TOO_MANY_ASKED = re.compile(r"max_\w*tokens\W+(is too large|\d+ > \d+)")
# No status says it, so these are the words of OpenAI, vLLM, llama.cpp, Anthropic and Google.
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum (model length|number of tokens)|too (long|large)"
    r"|too many tokens",
    re.IGNORECASE,
)


class ChatServer:
    def __init__(self, base_url: str, key_variable: str, retries: int, optional: Set[str]) -> None:
        """`optional` names the fields of a request to leave out once the model refuses them."""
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

        class Retry(urllib3.Retry):
            def parse_retry_after(self, retry_after: str) -> float:
                """Servers also send fractions of a second, which the standard does not allow."""
                with suppress(ValueError, OverflowError):
                    retry_after = str(max(0, math.ceil(float(retry_after))))
                try:
                    return super().parse_retry_after(retry_after)
                except urllib3.exceptions.InvalidHeader:
                    return 0  # The usual pause is taken.

        again = Retry(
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
        self._optional = optional
        #: The name under which this model takes a field, or None for one that is left out.
        self._renamed: dict[str, str | None] = {}

    def complete(self, body: dict[str, Any]) -> tuple[str, dict[str, int | None]]:
        """The answer, and the tokens that the server counted."""
        status, said = self._post(body)
        while status == 400 and self._adapt(body, said):
            status, said = self._post(body)
        if status != 200:
            raise self._failure(status, said)
        try:
            reply = json.loads(said)
            choice, counted = reply["choices"][0], dict(reply.get("usage") or {})
            refusal = choice["message"].get("refusal")
            text = "" if refusal else choice["message"]["content"] or ""
            if isinstance(text, list):
                refusal = "".join(part.get("refusal") or "" for part in text)
                text = "".join(part.get("text", "") for part in text)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise PageFailure(f"the answer is no chat completion: {self._quoted(said)}") from None
        usage = {
            name: count if isinstance(count := counted.get(name), int) else None
            for name in ("prompt_tokens", "completion_tokens")
        }
        if refusal:
            raise PageFailure(f"the model refused: {self._quoted(str(refusal))}", "error", **usage)
        if choice.get("finish_reason") == "length":
            reason = "the answer was cut off: raise max_tokens, or the server's context length"
            raise PageFailure(reason, "limit", **usage)
        if choice.get("finish_reason") == "content_filter":
            raise PageFailure("the server's content filter stopped the answer", "error", **usage)
        return str(text), usage

    def _post(self, body: dict[str, Any]) -> tuple[int, str]:
        from urllib3.exceptions import HTTPError

        sent = {name: v for key, v in body.items() if (name := self._renamed.get(key, key))}
        try:
            response = self._pool.request("POST", self._url, body=json.dumps(sent), redirect=False)
        except HTTPError as error:
            cause = self._quoted(str(getattr(error, "reason", error)))
            raise PageFailure(f"the connection failed: {cause}", transient=True) from None
        return response.status, response.data.decode(errors="replace")

    def _adapt(self, body: dict[str, Any], said: str) -> bool:
        """Whether there is a new way to ask. Reasoning models refuse two of the usual fields."""
        remedies = dict.fromkeys(self._optional) | {"max_tokens": "max_completion_tokens"}
        refused = {
            field: name
            for field, name in remedies.items()
            if field in body and field not in self._renamed and field in said
        }
        if refused and _UNSUPPORTED.search(said):
            self._renamed |= refused
            return True
        return False

    def _failure(self, status: int, said: str) -> PageFailure:
        detail = f"the server answered {status}: {self._quoted(said)}"
        if status == 400 and _TOO_MANY_ASKED.search(said):
            return PageFailure(f"max_tokens is too large for the model, so lower it: {detail}")
        if status == 413 or (status != 429 and _TOO_LONG.search(said)):
            return PageFailure(f"the page is too long for the model: {detail}", "limit")
        if status in (401, 403):
            detail += f"; check {self._key_variable}"
        elif status == 400 and "temperature" in said:
            detail += "; set temperature=none"
        return PageFailure(detail, transient=status in (*RETRIED, *NOT_ADMITTED) or None)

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
