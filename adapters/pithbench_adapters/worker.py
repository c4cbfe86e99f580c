"""One extractor under supervision: whatever it does costs only the page that it did it on."""

import os
import threading
import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pithbench_adapters.errors import AdapterError
from pithbench_adapters.extractor import Extractor
from pithbench_adapters.messages import Handshake, Limits, Reply
from pithbench_adapters.process import Process, ProcessFailure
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
    ) -> None:
        self._extractor = extractor
        self._limits = limits
        self._hash_seed = hash_seed
        self._cancel = cancel or threading.Event()
        self._process: Process | None = None
        self._closed = False
        self._survives_warm_up = True
        started = time.perf_counter()
        self.handshake = self._start()
        self.startup_ms = (time.perf_counter() - started) * 1000

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def extract(
        self, html: str, url: str | None = None, page_id: str = "", extras: Collection[str] = ()
    ) -> Reply:
        """`extras` may hold `metadata` and `readerable`, which are computed off the clock."""
        try:
            if self._process and self._process.has_ended():
                self._stop()  # It died between pages, which is no fault of this one.
            process = self._process or self._restart()
            answer = process.ask(_request(url, page_id, extras), self._limits.timeout_s, html)
        except ProcessFailure as failure:
            self._stop()
            return Reply(failure.status, error=str(failure))
        except BaseException:
            self._stop()  # Or the next page would get this page's answer.
            raise
        return _reply(answer, self._limits)

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _start(self) -> Handshake:
        try:
            process = self._spawn()
            hello = process.ask(_setup(self._extractor, self._limits), START_TIMEOUT_S)
            if "error" in hello:
                raise AdapterError(f"{self._extractor.spec.text}: {hello['error']}")
            warm = not (hello["warm_up"] and self._survives_warm_up) or self._warm_up(process)
        except BaseException as error:
            self._stop()
            if isinstance(error, ProcessFailure | OSError):
                raise AdapterError(f"{self._extractor.spec.text} did not start: {error}") from None
            raise
        if warm:
            return _handshake(self._extractor, hello)
        # One that hangs or dies on everything is charged with that page by page.
        self._stop()
        self._survives_warm_up = False
        return self._start()

    def _warm_up(self, process: Process) -> bool:
        timeout_s = max(self._limits.timeout_s, MIN_WARM_UP_TIMEOUT_S)
        try:
            article, _ = (process.ask(_request(WARM_UP_URL), timeout_s, p) for p in WARM_UP_PAGES)
        except ProcessFailure:
            return False
        spec = self._extractor.spec
        if article.get("invalid") and spec.options and not spec.kind:
            raise AdapterError(f"{spec.text}: {article['error']}; check the options' values")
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
        self._process = Process(command, variables, folder, self._limits, self._cancel)
        return self._process

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()


def _setup(extractor: Extractor, limits: Limits) -> dict[str, Any]:
    return {
        "driver": extractor.driver,
        "target": extractor.target,
        "options": extractor.options,
        "output_chars": limits.output_chars,
    }


def _request(url: str | None, page_id: str = "", extras: Collection[str] = ()) -> dict[str, Any]:
    return {"url": url, "id": page_id, "extras": list(extras)}


def _handshake(extractor: Extractor, hello: dict[str, Any]) -> Handshake:
    environment = extractor.environment
    return Handshake(
        name=extractor.name,
        version=environment.version or hello.get("version", ""),
        runtime=hello["runtime"],
        parser=extractor.parser,
        options=dict(sorted(extractor.options.items())),
        packages=dict(environment.packages),
        source_digest=environment.source_digest or hello.get("source_digest"),
        developed_on=list(extractor.developed_on),
        extras=hello["extras"],
        timed=hello["timed"],
    )


def _reply(answer: dict[str, Any], limits: Limits) -> Reply:
    if "error" in answer:
        return Reply(answer["status"], error=answer["error"])
    text = answer.pop("text")
    if len(text) > limits.output_chars:
        return Reply("limit", error=f"the output is over {limits.output_chars:,} characters")
    if answer.pop("is_html"):
        from pithbench_adapters.html_to_text import html_to_text

        text = html_to_text(text)
    empty = Reply("empty", **answer)
    return replace(empty, status="ok", text=text) if text.strip() else empty
