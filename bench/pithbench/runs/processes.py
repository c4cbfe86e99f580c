"""Spread pure work over processes that end with their parent, however it ends."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH = 8
BATCHES_IN_FLIGHT_PER_JOB = 3
PARENT_POLL_S = 0.1


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Iterator[Result]:
    """Like `map`, reading only a bounded way ahead."""
    if jobs == 1:
        yield from map(function, items)
        return
    # Unlike multiprocessing, loky neither forks our threads nor reruns the user's script.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_follow_parent, initargs=(os.getpid(),))
    remaining = iter(items)
    waiting: deque[Future[list[Result]]] = deque()
    try:
        while batch := list(islice(remaining, BATCH)):
            waiting.append(pool.submit(_map_batch, function, batch))
            if len(waiting) >= jobs * BATCHES_IN_FLIGHT_PER_JOB:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        pool.shutdown(kill_workers=bool(waiting))


def _map_batch(function: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    return [function(item) for item in batch]


def _follow_parent(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(PARENT_POLL_S)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
