"""One extractor under supervision: whatever it does costs only the page that it did it on."""

import os
import shlex
import threading
import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pithbench_adapters.child.wire import CODEC, NODE_CODEC
from pithbench_adapters.errors import AdapterError
from pithbench_adapters.extractor import Extractor
from pithbench_adapters.handshake import make_handshake
from pithbench_adapters.identity import variable_digests
from pithbench_adapters.languages import Language, find_language
from pithbench_adapters.messages import Handshake, Limits, Reply
from pithbench_adapters.process import Process, ProcessFailure
from pithbench_adapters.shared import CONVERTER, DETECTOR, Step
from pithbench_adapters.spec import expand_options
from pithbench_adapters.variables import MASK, expand, hidden_values, mask, secret_values
from pithbench_adapters.warm_up import WARM_UP_PAGES, WARM_UP_URL

START_TIMEOUT_S = 120.0
MIN_WARM_UP_TIMEOUT_S = 3.0
_CHILD = Path(__file__).parent / "child"


class Worker:
    """A long-lived child process, started again whenever it dies.

    Making one starts it, and raises `AdapterError` if the extractor or an option is at fault.
    `startup_ms` is the wall time of that start, warm-up included.

    A worker serves one thread at a time. Any other may set `cancel`: a start then raises, and a
    page returns `crash`.
    """

    def __init__(
        self,
        extractor: Extractor,
        limits: Limits = Limits(),  # noqa: B008 (it is frozen)
        hash_seed: int = 0,
        cancel: threading.Event | None = None,
        *,
        _serves: "Worker | None" = None,
    ) -> None:
        self._serves = _serves
        self._extractor = extractor
        self._limits = limits
        self._hash_seed = hash_seed
        self._cancel = cancel or threading.Event()
        self._process: Process | None = None
        self._helpers: dict[Step, Worker] = {}
        self._closed = False
        self._survives_warm_up = True
        self._hidden = hidden_values(extractor.spec.text)
        self._secrets = secret_values(extractor.spec.text)
        self._variables = variable_digests(extractor)
        self._inputs: dict[str, str] = {}
        started = time.perf_counter()
        try:
            self.handshake = self._start()
        except BaseException as error:
            self.close()
            if isinstance(error, AdapterError):
                raise AdapterError(mask(str(error), self._hidden)) from None
            raise
        self.startup_ms = (time.perf_counter() - started) * 1000

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def extract(
        self,
        html: str | bytes,
        url: str | None = None,
        page_id: str = "",
        extras: Collection[str] = (),
        language: str | None = None,
    ) -> Reply:
        """`extras` may hold `metadata` and `readerable`, which are computed off the clock.

        `language` is the page's tag. Without one, it is detected for an extractor that takes it.
        `html` may already be encoded as UTF-8.
        """
        told = self._language(html, language) if self.handshake.told_language else None
        try:
            if self._process and self._process.has_ended():
                self._stop()  # It died between pages, which is no fault of this one.
            process = self._process or self._restart()
            answer = self._ask(process, _request(url, page_id, extras, told), html)
        except ProcessFailure as failure:
            self._stop()
            return self._to_store(Reply(failure.status, error=str(failure)))
        except BaseException:
            self._stop()  # Or the next page would get this page's answer.
            raise
        return self._to_store(self._reply(answer, url))

    def close(self) -> None:
        self._closed = True
        self._stop()
        for helper in self._helpers.values():
            helper.close()

    def _ask(
        self, process: Process, request: dict[str, Any], html: str | bytes, min_timeout_s: float = 0
    ) -> dict[str, Any]:
        page = html.encode(*CODEC) if isinstance(html, str) else html
        if self._extractor.environment.runtime == "node":
            page = page.decode(*CODEC).encode(*NODE_CODEC)
        answer = process.ask(request, max(self._limits.timeout_s, min_timeout_s), page)
        # After a restart, the earlier digest stays: an edit in between must show as a change.
        inputs = answer.pop("inputs", {})
        self._inputs = {name: self._inputs.get(name, digest) for name, digest in inputs.items()}
        return answer

    def _to_store(self, reply: Reply) -> Reply:
        """With what went into it, and without any secret that the extractor has repeated."""
        text = reply.text
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        error, metadata_error = (
            each and mask(each, self._hidden) for each in (reply.error, reply.metadata_error)
        )
        inputs = self._variables | self._inputs or None
        return replace(reply, text=text, error=error, metadata_error=metadata_error, inputs=inputs)

    def _language(self, html: str | bytes, tag: str | None) -> Language | None:
        return find_language(tag) or find_language(self._share(DETECTOR, html).text)

    def _reply(self, answer: dict[str, Any], url: str | None) -> Reply:
        answer.pop("invalid", None)
        if "error" in answer:
            return Reply(**answer)
        text, base_url = answer.pop("text"), answer.pop("base_url", url)
        if len(text) > (most := self._limits.output_chars):
            return Reply("limit", error=f"the output is over {most:,} characters")
        if answer.pop("is_html") and text:
            converted = self._share(CONVERTER, text, base_url)
            if converted.error:
                return Reply(converted.status, error=f"converting its HTML: {converted.error}")
            text = converted.text
            # Those that write Markdown themselves do so on the clock, so all must.
            if self._extractor.output == "markdown":
                answer["cpu_ms"] += converted.cpu_ms
                answer["wall_ms"] += converted.wall_ms
        return Reply("ok", text, **answer) if text.strip() else Reply("empty", **answer)

    def _share(self, step: Step, html: str | bytes, url: str | None = None) -> Reply:
        """Shared steps parse what a page holds, so they too run in a worker, under the limits."""
        if self._closed:
            return Reply("crash", error="the worker is closed")
        if step not in self._helpers:
            try:
                extractor = step.serving(self._extractor)
                self._helpers[step] = Worker(extractor, self._limits, 0, self._cancel, _serves=self)
            except AdapterError as error:
                return Reply("crash", error=str(error))
        return self._helpers[step].extract(html, url)

    def _start(self) -> Handshake:
        try:
            process = self._spawn()
            hello = process.ask(_setup(self._extractor, self._limits), START_TIMEOUT_S)
            if "error" in hello:
                raise AdapterError(f"{self._extractor.spec.text}: {hello['error']}")
            needs_warm_up = hello["warm_up"] and self._survives_warm_up
            warm = not needs_warm_up or self._warm_up(process, hello)
        except BaseException as error:
            self._stop()
            if isinstance(error, ProcessFailure | OSError):
                raise AdapterError(f"{self._extractor.spec.text} did not start: {error}") from None
            raise
        if warm:
            return make_handshake(self._extractor, hello)
        # It hung or died while warming up. Start it cold, so that each page records the failure.
        self._stop()
        self._survives_warm_up = False
        return self._start()

    def _warm_up(self, process: Process, hello: dict[str, Any]) -> bool:
        """It also shows whether a user's function returns HTML, which `hello` then says."""
        request = _request(WARM_UP_URL)
        try:
            article, _ = (
                self._ask(process, request, page, MIN_WARM_UP_TIMEOUT_S) for page in WARM_UP_PAGES
            )
        except ProcessFailure:
            return False
        spec = self._extractor.spec
        if article.get("invalid") and spec.options and not spec.kind:
            raise AdapterError(f"{spec.text}: {article['error']}; check the options' values")
        if article.get("is_html"):
            hello["gives"] = "html"
        return True

    def _restart(self) -> Process:
        try:
            handshake = self._start()
        except AdapterError as error:
            raise ProcessFailure("crash", str(error)) from None
        if handshake != self.handshake or not self._process:
            raise ProcessFailure("crash", "the extractor has changed since the worker was made")
        return self._process

    def _spawn(self) -> Process:
        if self._closed:
            raise ProcessFailure("crash", "the worker is closed")
        environment = self._extractor.environment
        variables = os.environ | {"PYTHONHASHSEED": str(self._hash_seed)}
        if environment.folder:
            variables.pop("PYTHONPATH", None)  # It could shadow the version that was asked for.
        if environment.runtime == "node":
            variables["NODE_PATH"] = f"{environment.folder}/node_modules"
            heap = f"--max-old-space-size={2 * self._limits.memory_mb}"  # Our limit comes first.
            arguments = [heap, str(_CHILD / "serve.cjs")]
        else:
            arguments = ["-P", str(_CHILD / "start.py")]
        command = [environment.executable, *arguments]
        folder = self._extractor.directory
        self._process = Process(
            command, variables, folder, self._limits, self._cancel, self._beside
        )
        return self._process

    def _beside(self) -> int:
        """A worker and its helpers have one limit of memory between them."""
        head = self._serves or self
        others = (each._process for each in (head, *head._helpers.values()) if each is not self)
        return sum(process.resident_bytes() for process in others if process)

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()


def _setup(extractor: Extractor, limits: Limits) -> dict[str, Any]:
    """Only here do variables get their values, so that nothing else holds one."""
    if extractor.spec.kind == "command":
        target = shlex.join(map(expand, shlex.split(extractor.target)))
    else:
        target = expand(extractor.target)
    return {
        "driver": extractor.driver,
        "target": target,
        "options": expand_options(extractor.options, extractor.spec.text),
        "may_read": [*map(str, extractor.environment.records)],
        "output_chars": limits.output_chars,
        "markdown": extractor.output == "markdown",
    }


def _request(
    url: str | None,
    page_id: str = "",
    extras: Collection[str] = (),
    language: Language | None = None,
) -> dict[str, Any]:
    told = {"language": language.code, "language_name": language.name} if language else {}
    return {"url": url, "id": page_id, "extras": list(extras), **told}
