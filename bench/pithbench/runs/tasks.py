"""What is left to extract, in what order, and where each reply goes."""

import random
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pithbench.runs.files import Json
from pithbench.runs.observer import Observer
from pithbench.runs.outputs import Log, append_reply
from pithbench.runs.selection import Selection, read_unchanged
from pithbench.runs.store import Run
from pithbench_adapters import Reply
from pithbench_corpora import Page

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


@dataclass(frozen=True)
class Task:
    """One page for one pass. It holds no gold."""

    of: Pass
    page: Page
    entry: Json
    log: Path

    def html(self) -> str:
        return read_unchanged(self.page, self.entry)


class Recorder:
    """Stores replies as they arrive, from any thread."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._lock = threading.Lock()
        self._failure: OSError | None = None

    def record(self, task: Task, reply: Reply) -> None:
        with self._lock:
            # A failed write may have torn its line, which must stay the last one.
            if self._failure:
                raise self._failure
            try:
                append_reply(task.log, task.page.id, reply)
            except OSError as error:
                self._failure = OSError(error.errno, error.strerror, str(task.log))
                raise self._failure from None
        self._observer.advance()


def pending_tasks(run: Run, selections: list[Selection], recorder: Recorder) -> Iterator[Task]:
    """Every task without a stored reply. An unreadable page is recorded here and now."""
    for repeat in range(run.manifest.settings.repeat):
        for extractor in run.manifest.extractors:
            for selection in selections:
                log = run.log_file(selection.record, extractor, repeat)
                for task in _tasks(Pass(extractor.spec, repeat), selection, log):
                    if problem := task.entry.get("problem"):
                        recorder.record(task, Reply(status="limit", text="", error=problem))
                    else:
                        yield task


def _tasks(of: Pass, selection: Selection, log: Path) -> Iterator[Task]:
    log.parent.mkdir(parents=True, exist_ok=True)
    stored = Log(log, selection.positions())
    if len(stored) == selection.record.pages:
        return
    pages = selection.pages()
    shuffler = random.Random(of.repeat)
    while window := list(islice(pages, ORDER_WINDOW)):
        if of.repeat == 1:
            window.reverse()
        elif of.repeat > 1:
            shuffler.shuffle(window)
        for position, page in window:
            if position not in stored:
                yield Task(of, Page(page.id, page.read, page.url), selection.index[position], log)
