"""A run's progress, on stderr."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from pithbench.cli import console
from pithbench.runs.observer import Observer
from pithbench.tables import escape


class _Bar(Observer):
    def __init__(self, bar: progress.Progress) -> None:
        self._bar = bar
        self._task = bar.add_task("starting", total=None)

    def notify(self, message: str) -> None:
        console.notify(message)

    def begin(self, phase: str, total: int | None, done: int = 0) -> None:
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task(escape.terminal(phase), total=total, completed=done)

    def advance(self) -> None:
        self._bar.advance(self._task)


@contextmanager
def progress_bar() -> Iterator[Observer]:
    stderr = Console(stderr=True)
    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=stderr,
        transient=True,
        refresh_per_second=4,
        disable=not stderr.is_terminal,
    ) as bar:
        yield _Bar(bar)
