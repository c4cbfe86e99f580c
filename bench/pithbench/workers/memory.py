"""One total of memory for all the child processes that work on pages.

Half of the total, or the limit for one page if that is less, is held back, and the children share
the rest. A page that needs more than its child's share is tried again in that reserve, one such
page at a time. So whether a page is over the limit does not depend on the number of jobs.
"""

import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import psutil

from pithbench.errors import InputError

VARIABLE = "PITHBENCH_MEMORY_MB"
SHARE_OF_MACHINE = 0.75
SMALLEST_TOTAL_MB = 256
# Below this, so many pages would be tried twice that it is quicker to run fewer jobs.
SMALLEST_SHARE_MB = 400
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def total_mb(given: int | None = None) -> int:
    """`given`, or else the environment's value, or else a share of this machine's memory."""
    if given is None and (text := os.environ.get(VARIABLE, "").strip()):
        if not text.isdecimal():
            raise InputError(f"{VARIABLE} is {text}; give a whole number of megabytes")
        given = int(text)
    if given is None:
        machine = psutil.virtual_memory().total
        with suppress(OSError, ValueError):
            machine = min(machine, int(_CONTAINER_LIMIT.read_text()))
        return max(SMALLEST_TOTAL_MB, int(machine * SHARE_OF_MACHINE) >> 20)
    if given < SMALLEST_TOTAL_MB:
        raise InputError(f"the total of memory is {given} MB; give {SMALLEST_TOTAL_MB} or more")
    return given


@dataclass(frozen=True)
class Budget:
    """`jobs` children of `share_mb` each, and one of `page_mb` for whoever holds the `reserve`."""

    jobs: int
    share_mb: int
    page_mb: int
    reserve: Callable[[], AbstractContextManager[object]]


def divide(total: int, jobs: int, page_mb: int) -> Budget:
    """The budget of up to `jobs` children, where one page may take `page_mb`."""
    page_mb = min(page_mb, total // 2)
    shared = total if jobs * page_mb <= total else total - page_mb
    jobs = max(1, min(jobs, shared // min(page_mb, SMALLEST_SHARE_MB)))
    lock = threading.Lock()
    return Budget(jobs, min(page_mb, shared // jobs), page_mb, lambda: lock)


class Closable(Protocol):
    def close(self) -> None: ...


Child = TypeVar("Child", bound=Closable)
Result = TypeVar("Result")


class WorkerSlot(Generic[Child]):
    """Holds one job's worker, and starts it again with more memory for a page that needs it.

    `start` makes a worker with a limit in megabytes. `overflowed` tells whether that limit caused
    a result, or an error in starting.
    """

    def __init__(
        self, budget: Budget, start: Callable[[int], Child], overflowed: Callable[[object], bool]
    ) -> None:
        self._budget = budget
        self._start = start
        self._overflowed = overflowed
        self._child: Child | None = None
        self._is_largest = False
        self._held = ExitStack()

    def do(self, work: Callable[[Child], Result]) -> Result:
        result = work(self.child())
        if self._is_largest or not self._overflowed(result):
            return result
        try:
            return work(self._restart(self._budget.page_mb))
        finally:
            self.close()

    def child(self) -> Child:
        if self._child is not None:
            return self._child
        try:
            return self._restart(self._budget.share_mb)
        except Exception as error:
            if self._is_largest or not self._overflowed(error):
                raise
        # The worker ran out of memory while starting, so give it the limit of the largest page.
        return self._restart(self._budget.page_mb)

    def close(self) -> None:
        self._child = None
        self._held.close()

    def _restart(self, memory_mb: int) -> Child:
        self.close()
        self._is_largest = memory_mb == self._budget.page_mb
        with ExitStack() as held:
            if memory_mb > self._budget.share_mb:
                held.enter_context(self._budget.reserve())
            self._child = self._start(memory_mb)
            held.callback(self._child.close)
            self._held = held.pop_all()
        return self._child
