"""The Python worker's loop: a request in, a JSON line out. The first request sets it up."""

import contextlib
import datetime
import importlib
import json
import os
import platform
import time
from pathlib import Path
from typing import Any

from .digest import digest_files
from .driver import MAX_MESSAGE_CHARS, Driver, Page, PageFailure, Setup, SetupError
from .inputs import Inputs, named_paths
from .links import base_url
from .mentions import mentioned_files
from .offline import go_offline
from .wire import CODEC, read_requests

Message = dict[str, Any]


def serve(request_fd: int, reply_fd: int) -> None:
    os.set_inheritable(request_fd, False)
    os.set_inheritable(reply_fd, False)
    with os.fdopen(request_fd, "rb") as incoming, os.fdopen(reply_fd, "wb") as out:

        def send(message: Message) -> None:
            out.write(f"{json.dumps(message)}\n".encode())
            out.flush()

        requests = read_requests(incoming)
        setup, _ = next(requests)
        name = setup.pop("driver")
        inputs = Inputs()
        inputs.watch([*map(Path, setup.pop("may_read")), *named_paths(setup["options"])])
        if name == "function":
            inputs.watch_opened_files(mentioned_files)
        else:  # A user's module may fetch a model as it loads.
            go_offline()
        try:
            module = importlib.import_module(f".drivers.{name}", __package__)
            driver = module.load(Setup(**setup))
            sources = [*driver.sources, *inputs.new_modules()]
            inputs.ignore(sources)
            inputs.watch(driver.may_read)
            send(_hello(driver, sources))
        except SetupError as error:
            return send({"error": str(error)})
        except Exception as error:
            return send({"error": f"loading it failed with {_describe(error)}"})
        if name == "function":
            go_offline()
        for request, html in requests:
            extras = request.pop("extras")
            page = Page(html.decode(*CODEC), **request)
            del html
            send(_answer(driver, page, extras) | {"inputs": inputs.digests()})


def _hello(driver: Driver, sources: list[Path]) -> Message:
    return {
        "version": driver.version,
        "runtime": f"{platform.python_implementation()} {platform.python_version()}",
        "source_digest": digest_files(sources) if sources else None,
        "hidden": driver.hidden,
        "extras": [extra for extra in ("metadata", "readerable") if getattr(driver, extra)],
        "timed": driver.cpu_clock is not None,
        "warm_up": driver.warm_up,
        "gives": driver.gives,
        "added_options": dict(driver.added_options),
        "takes_language": driver.takes_language,
        "developed_on": list(driver.developed_on),
        "unseen": dict(driver.unseen),
        "cross_validated_on": list(driver.cross_validated_on),
        "trained_pages": list(driver.trained_pages),
        "trained_addresses": list(driver.trained_addresses),
    }


def _answer(driver: Driver, page: Page, extras: list[str]) -> Message:
    try:
        return _extract(driver, page, extras)
    except PageFailure as failure:
        return {"status": failure.status, "error": str(failure), **failure.fields}
    except MemoryError:
        return {"status": "limit", "error": "the worker ran out of memory"}
    except (ConnectionError, TimeoutError) as error:
        return {"status": "error", "error": _describe(error), "transient": True}
    except Exception as error:
        invalid = isinstance(error, TypeError | ValueError)
        return {"status": "error", "error": _describe(error), "invalid": invalid}


def _extract(driver: Driver, page: Page, extras: list[str]) -> Message:
    if driver.before:
        driver.before(page)
    clock = driver.cpu_clock or float
    wall_start, cpu_start = time.perf_counter(), clock()
    output = driver.extract(page)
    cpu_s, wall_s = clock() - cpu_start, time.perf_counter() - wall_start

    is_html = output.is_html or driver.gives == "html"
    answer: Message = {"text": output.text or "", "is_html": is_html, **output.usage}
    if is_html:
        answer["base_url"] = base_url(page)
    if driver.cpu_clock:
        answer |= {"cpu_ms": cpu_s * 1000, "wall_ms": wall_s * 1000}
    # Asking for an extra must not change how the text is scored, so its failure is no error.
    if driver.metadata and "metadata" in extras:
        try:
            found = zip(("title", "author", "date"), driver.metadata(page, output), strict=True)
            answer |= {name: _string(name, value) for name, value in found if value}
        except Exception as error:
            answer["metadata_error"] = _describe(error)
    if driver.readerable and "readerable" in extras:
        with contextlib.suppress(Exception):
            answer["readerable"] = driver.readerable(page)
    return answer


def _string(name: str, value: object) -> str:
    if isinstance(value, datetime.date):
        return value.isoformat()
    if not isinstance(value, str):
        raise TypeError(f"the {name} is a {type(value).__name__}, not a string")
    return value


def _describe(error: Exception) -> str:
    message = " ".join(str(error)[:MAX_MESSAGE_CHARS].split())
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
