"""What every corpus is made of: pages, their gold, and the corpus that streams them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal


class CorpusError(Exception):
    """A corpus cannot be read. The message is one line: the cause, then the remedy."""


class UnreadablePage(CorpusError):
    """One page is over a limit or damaged. A run records that and goes on."""


@dataclass(frozen=True)
class SentinelBlock:
    """A block of a generated page. Each scored word of it starts with `prefix`."""

    name: str
    label: Literal["article", "boilerplate"]
    prefix: str
    text: str


@dataclass(frozen=True)
class Gold:
    """What is known to be right for a page. `None` is unknown; `""` is "no article"."""

    text: str | None = None
    with_snippets: tuple[str, ...] = ()
    without_snippets: tuple[str, ...] = ()
    title: str | None = None
    author: str | None = None
    blocks: tuple[SentinelBlock, ...] = ()


@dataclass(frozen=True)
class Page:
    """One page. `read()` gives its decoded HTML, or raises `UnreadablePage`.

    Reading is deferred so that skipping a page is cheap. Pages cross process boundaries, so
    `read` must be picklable: a `functools.partial` of a module-level function.
    """

    id: str
    read: Callable[[], str]
    url: str | None = None
    gold: Gold = Gold()
    tags: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Skipped:
    """Something in the input that is not a page, such as an image in a WARC file."""

    where: str
    reason: str


@dataclass(frozen=True)
class Corpus:
    """A named stream of pages. Each call of `scan` starts over and keeps the same order."""

    name: str
    scan: Callable[[], Iterator[Page | Skipped]]
    credit: str = ""
    licence: str = ""
    published_metric: str | None = None

    def pages(self) -> Iterator[Page]:
        return (item for item in self.scan() if isinstance(item, Page))
