"""What is left to extract, in what order, and where each reply goes."""

import random
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from pithbench import tags
from pithbench.runs.observer import Observer
from pithbench.runs.plan.selection import SelectedPages, unchanged_bytes
from pithbench.runs.store.outputs import Log
from pithbench.runs.store.run import Run
from pithbench.storage.files import Json
from pithbench.workers.memory import Budget, WorkerSlot
from pithbench_adapters import OVER_MEMORY, Extractor, Limits, Reply, Worker
from pithbench_corpora import Page

Item = TypeVar("Item")

# Pages stream, so they are reordered within a window and not over the whole corpus.
ORDER_WINDOW = 64


@dataclass(frozen=True)
class Pass:
    """One repeat of one extractor. Each pass gets fresh processes with its own hash seed."""

    spec: str
    repeat: int

    @property
    def hash_seed(self) -> int:
        return self.repeat + 1

    def reordered(self, items: Iterable[Item]) -> Iterator[Item]:
        remaining, shuffler = iter(items), random.Random(self.repeat)
        while window := list(islice(remaining, ORDER_WINDOW)):
            if self.repeat == 1:
                window.reverse()
            elif self.repeat > 1:
                shuffler.shuffle(window)
            yield from window


@dataclass(frozen=True)
class Assignment:
    """One pass over one corpus, with the replies that it has so far."""

    of: Pass
    selection: SelectedPages
    log: Log

    def pending(self) -> Iterator[tuple[Page, Json]]:
        """Each page without a reply, and its entry."""
        return ((page, entry) for at, page, entry in self.selection.pages() if self.log.lacks(at))


def assignments(run: Run, selections: Sequence[SelectedPages]) -> list[Assignment]:
    return [
        Assignment(
            Pass(extractor.spec, repeat),
            selection,
            Log(run.log(selection.record, extractor, repeat), selection.index),
        )
        for repeat in range(run.manifest.settings.repeat)
        for extractor in run.manifest.extractors
        for selection in selections
    ]


def worker_slot(
    extractor: Extractor,
    hash_seed: int,
    timeout_s: float,
    budget: Budget,
    cancel: threading.Event | None = None,
) -> WorkerSlot[Worker]:
    def start(memory_mb: int) -> Worker:
        return Worker(extractor, Limits(timeout_s, memory_mb), hash_seed, cancel)

    return WorkerSlot(budget, start, overflowed)


def overflowed(outcome: object) -> bool:
    """Whether a reply, or an error in starting, was caused by the memory limit."""
    return OVER_MEMORY in ((outcome.error or "") if isinstance(outcome, Reply) else str(outcome))


def extract(slot: WorkerSlot[Worker], page: Page, entry: Json, extras: Collection[str]) -> Reply:
    """The worker gets the page's text, address, id and language, and never its gold."""
    if problem := entry.get("problem"):
        return Reply(status="limit", text="", error=problem)
    html, language = unchanged_bytes(page, entry), tags.language(page.tags)
    return slot.do(lambda worker: worker.extract(html, page.url, page.id, extras, language))


class Recorder:
    """Appends lines to logs as they arrive, from any thread."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._lock = threading.Lock()
        self._failure: OSError | None = None

    def record(self, log: Path, lines: Sequence[bytes]) -> None:
        with self._lock:
            if self._failure:
                raise self._failure
            try:
                if not log.exists():
                    log.parent.mkdir(parents=True, exist_ok=True)
                with log.open("ab") as stream:
                    stream.writelines(lines)
            except OSError as error:
                self._failure = OSError(error.errno, error.strerror, str(log))
                raise self._failure from None
        for _ in lines:
            self._observer.advance()
