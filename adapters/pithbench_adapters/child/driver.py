"""What a driver gets and gives."""

import signal
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

#: How the error starts for a page that a `saved:` file does not have.
MISSING_PREDICTION = "no saved prediction"
MAX_MESSAGE_CHARS = 300


class SetupError(Exception):
    """The extractor cannot start as asked. The message is the cause, then the remedy."""


class PageFailure(Exception):
    """A page failed in a way that the driver can name."""

    def __init__(self, reason: str, status: str = "error") -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class Setup:
    target: str
    options: dict[str, Any]
    output_chars: int


@dataclass(frozen=True)
class Page:
    html: str
    url: str | None
    id: str


@dataclass(frozen=True)
class Output:
    text: str | None
    #: HTML is made text by the parent, with one converter for all.
    is_html: bool = False
    title: str | None = None
    author: str | None = None


Metadata = tuple[str | None, str | None]


def from_output(page: Page, output: Output) -> Metadata:
    """For extractors that find the title and author along with the text."""
    return output.title, output.author


def children_cpu_s() -> float:
    import resource  # Windows lacks it, and there this module must still import.

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def total_cpu_s() -> float:
    return time.process_time() + children_cpu_s()


@dataclass(frozen=True)
class Driver:
    """Of these calls, only `extract` is timed."""

    extract: Callable[[Page], Output]
    metadata: Callable[[Page, Output], Metadata] | None = None
    readerable: Callable[[Page], bool] | None = None
    #: Work that stands in for what a real caller would know, such as the page's language.
    before: Callable[[Page], object] | None = None
    #: For what is not an installed package.
    version: str = ""
    #: Files and folders whose content is the extractor, where no release number says so.
    sources: Sequence[Path] = ()
    cpu_clock: Callable[[], float] | None = total_cpu_s
    warm_up: bool = True


def describe_exit(code: int, log: bytes) -> str:
    """How a process ended, and the last that it printed."""
    how = f"exited with status {code}"
    if code < 0:
        how = f"was killed by signal {-code} ({signal.strsignal(-code)})"
    tail = " ".join(log.decode(errors="replace").split())[-MAX_MESSAGE_CHARS:]
    return f"{how}: {tail}" if tail else how
