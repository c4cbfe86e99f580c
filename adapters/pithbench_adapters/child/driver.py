"""What a driver gets and gives."""

import signal
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

#: How the error starts for a page that a `saved:` file does not have.
MISSING_PREDICTION = "no saved prediction"
MAX_MESSAGE_CHARS = 300

Form = Literal["text", "markdown", "html"]


class SetupError(Exception):
    """The extractor cannot start as asked. The message is the cause, then the remedy."""


class PageFailure(Exception):
    """A page failed in a way that the driver can name."""

    def __init__(self, reason: str, status: str = "error", **fields: int | None) -> None:
        """`fields` are those of the reply: token counts, and `transient`."""
        super().__init__(reason)
        self.status = status
        self.fields = fields


@dataclass(frozen=True)
class Setup:
    target: str
    options: dict[str, Any]
    output_chars: int
    #: Whether the run asks for Markdown.
    markdown: bool = False


@dataclass(frozen=True)
class Page:
    html: str
    url: str | None
    id: str
    #: For a driver that `takes_language`: its ISO 639 code and its English name, if known.
    language: str | None = None
    language_name: str | None = None


@dataclass(frozen=True)
class Output:
    text: str | None
    #: HTML goes through the shared converter. Needed only where `Driver.gives` does not say so.
    is_html: bool = False
    title: str | None = None
    author: str | None = None
    date: str | None = None
    #: `prompt_tokens` and `completion_tokens`, where a server counted them.
    usage: Mapping[str, int | None] = field(default_factory=dict)


#: Title, author and date.
Metadata = tuple[str | None, str | None, str | None]


def from_output(page: Page, output: Output) -> Metadata:
    """For extractors that find the metadata along with the text."""
    return output.title, output.author, output.date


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
    #: Work that stands in for what a real caller would know, such as which model to use.
    before: Callable[[Page], object] | None = None
    #: For what is not an installed package.
    version: str = ""
    #: Files and folders whose content is the extractor, where no release number says so.
    sources: Sequence[Path] = ()
    #: Files that it may read unobserved. Any that it writes instead is left out by the worker.
    may_read: Sequence[Path] = ()
    #: See `Handshake`.
    hidden: Literal["program", "server"] | None = None
    cpu_clock: Callable[[], float] | None = total_cpu_s
    warm_up: bool = True
    #: What `extract` returns, as it is set up.
    gives: Form = "text"
    #: Options that the driver has set beside those that it was given, for the record.
    added_options: Mapping[str, Any] = field(default_factory=dict)
    takes_language: bool = False
    #: See `Handshake`. These are for what the catalog cannot know, such as a user's model.
    developed_on: Sequence[str] = ()
    unseen: Mapping[str, str] = field(default_factory=dict)
    cross_validated_on: Sequence[str] = ()
    trained_pages: Sequence[str] = ()
    trained_addresses: Sequence[str] = ()


def describe_exit(code: int, log: bytes) -> str:
    """How a process ended, and the last that it printed."""
    how = f"exited with status {code}"
    if code < 0:
        how = f"was killed by signal {-code} ({signal.strsignal(-code)})"
    tail = " ".join(log.decode(errors="replace").split())[-MAX_MESSAGE_CHARS:]
    return f"{how}: {tail}" if tail else how
