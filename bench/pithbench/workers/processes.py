"""Work on pages in child processes, under limits of time and memory.

Whatever parses a page goes through here, so that a page costs at most its own result.
"""

import base64
import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import LifoQueue
from typing import Any, Self, TypeVar

import cloudpickle

from pithbench.workers import memory
from pithbench_adapters import Limits
from pithbench_adapters.process import Process, ProcessFailure
from pithbench_corpora import UnreadablePage

Item = TypeVar("Item")
Result = TypeVar("Result")

TIMEOUT_S = 60.0
PAGE_MB = 2048
START_TIMEOUT_S = 120.0
ITEMS_IN_FLIGHT_PER_JOB = 8


@dataclass(frozen=True)
class OverLimit:
    """Stands for the result of a page that is past a limit. `reason` is a clause, for messages."""

    reason: str
    of_memory: bool = False


class Confined:
    """Calls functions in a child process that stays warm. It serves one thread at a time.

    Functions, arguments and results are pickled. A function's error is raised here, except for
    UnreadablePage, which gives an `OverLimit`.
    """

    def __init__(
        self,
        timeout_s: float = TIMEOUT_S,
        budget: memory.Budget | None = None,
        cancel: threading.Event | None = None,
    ) -> None:
        self._timeout_s = timeout_s
        self._slot = memory.WorkerSlot(
            budget or memory.divide(memory.total_mb(), 1, PAGE_MB),
            lambda memory_mb: _Child(memory_mb, cancel or threading.Event()),
            lambda result: isinstance(result, OverLimit) and result.of_memory,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def call(self, function: Callable[[Item], Result], item: Item) -> Result | OverLimit:
        return self._slot.do(lambda child: child.call(function, item, self._timeout_s))

    def close(self) -> None:
        self._slot.close()


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int,
    *,
    timeout_s: float = TIMEOUT_S,
) -> Iterator[Result | OverLimit]:
    """Like `map`, in up to `jobs` confined processes, reading only a bounded way ahead."""
    return confined_map(lambda child, item: child.call(function, item), items, jobs, timeout_s)


def confined_map(
    work: Callable[[Confined, Item], Result],
    items: Iterable[Item],
    jobs: int,
    timeout_s: float = TIMEOUT_S,
    total_mb: int | None = None,
) -> Generator[Result]:
    """For `work` that runs here, in a thread, and may make several calls for one item."""
    budget = memory.divide(memory.total_mb(total_mb), jobs, PAGE_MB)
    free: LifoQueue[Confined] = LifoQueue()

    def with_a_child(item: Item) -> Result:
        child = free.get()
        try:
            return work(child, item)
        finally:
            free.put(child)

    waiting: deque[Future[Result]] = deque()
    cancel = threading.Event()
    with ExitStack() as children, worker_threads(budget.jobs, cancel) as threads:
        for _ in range(budget.jobs):
            free.put(children.enter_context(Confined(timeout_s, budget, cancel)))
        for item in items:
            waiting.append(threads.submit(with_a_child, item))
            if len(waiting) >= budget.jobs * ITEMS_IN_FLIGHT_PER_JOB:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


@contextmanager
def worker_threads(jobs: int, cancel: threading.Event) -> Iterator[ThreadPoolExecutor]:
    """Threads whose workers are cancelled if the block ends early, as on Ctrl-C."""
    threads = ThreadPoolExecutor(jobs)
    try:
        yield threads
    except BaseException:
        cancel.set()
        raise
    finally:
        threads.shutdown(cancel_futures=True)


class _Child:
    """Our end of `confined_child`, which is started again whenever it has been ended."""

    def __init__(self, memory_mb: int, cancel: threading.Event) -> None:
        self._limits = Limits(memory_mb=memory_mb)
        self._cancel = cancel
        self._process: Process | None = None
        self._function: object = None

    def call(
        self, function: Callable[[Item], Result], item: Item, timeout_s: float
    ) -> Result | OverLimit:
        if self._process is None or function is not self._function:
            # Imports happen now, so that the page is not charged with their time.
            self._load(function)
        try:
            result: Result = self._ask("call", item, timeout_s)
        except ProcessFailure as failure:
            if self._cancel.is_set():
                raise
            if failure.status == "timeout":
                return OverLimit(f"it took over {timeout_s:g} s")
            if failure.status == "limit":
                return OverLimit(f"it took over {self._limits.memory_mb:,} MB", of_memory=True)
            return OverLimit(str(failure))
        except UnreadablePage as refusal:
            return OverLimit(str(refusal))
        except (MemoryError, RecursionError) as error:
            self.close()
            return OverLimit(f"it ended in a {type(error).__name__}")
        return result

    def close(self) -> None:
        process, self._process, self._function = self._process, None, None
        if process:
            process.close()

    def _load(self, function: object) -> None:
        command = [sys.executable, "-P", "-m", "pithbench.workers.confined_child"]
        # With a fixed seed, results that hold hashes of words can be cached between processes.
        variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": "0"}
        if self._process is None:
            self._process = Process(command, variables, Path.cwd(), self._limits, self._cancel)
        try:
            self._ask("load", function, START_TIMEOUT_S)
        except ProcessFailure as failure:
            raise ChildProcessError(f"a process for parsing did not start: {failure}") from None
        self._function = function

    def _ask(self, verb: str, value: object, timeout_s: float) -> Any:
        assert self._process
        pickled = cloudpickle.dumps(value)
        try:
            answer = self._process.exchange({"do": verb}, timeout_s, pickled)
        except BaseException:
            self.close()
            raise
        returned, raised = pickle.loads(base64.b64decode(answer))
        if raised:
            raise returned
        return returned
