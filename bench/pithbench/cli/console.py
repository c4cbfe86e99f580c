"""Results go to stdout; progress and warnings go to stderr."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console

from pithbench.runs.observer import Observer
from pithbench.tables import escape
from pithbench.tables.table import Table


def emit(text: str) -> None:
    """Print a result. The caller has escaped what users wrote."""
    sys.stdout.write(text if text.endswith("\n") else text + "\n")


def notify(message: str) -> None:
    sys.stderr.write(escape.terminal(message) + "\n")


def show(tables: Sequence[Table], format: str = "text", document: object = None) -> None:
    """Print a result as tables, or as the JSON of its `document`."""
    from pithbench.tables.render import render_result

    emit(render_result(format, lambda: tables, lambda: document))


@contextmanager
def progress_bar() -> Iterator[Observer]:
    from rich import progress

    stderr = Console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=stderr,
        transient=True,
        refresh_per_second=4,
        disable=not stderr.is_terminal,
    )

    class Shown(Observer):
        task = bar.add_task("starting", total=None)

        def notify(self, message: str) -> None:
            notify(message)

        def begin(self, phase: str, total: int | None, done: int = 0) -> None:
            bar.remove_task(self.task)
            self.task = bar.add_task(escape.terminal(phase), total=total, completed=done)

        def advance(self) -> None:
            bar.advance(self.task)

    with bar:
        yield Shown()
