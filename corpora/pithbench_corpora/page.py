"""What every corpus is made of: pages, their gold, and the corpus that streams them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from pithbench_corpora.sites import site_of

# The tag of a page that was stored only in part. Its value says why.
TRUNCATED = "truncated"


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
    """What is known to be right for a page. `None` is unknown; `""` is "no article".

    `date` is YYYY-MM-DD. A page with only `markdown` has no `text`: scoring renders it.
    """

    text: str | None = None
    with_snippets: tuple[str, ...] = ()
    without_snippets: tuple[str, ...] = ()
    title: str | None = None
    author: str | None = None
    blocks: tuple[SentinelBlock, ...] = ()
    markdown: str | None = None
    date: str | None = None
    markdown_with: tuple[str, ...] = ()
    markdown_without: tuple[str, ...] = ()
    # Whether `title` and `author` come from a user's files, and so are not fingerprinted.
    own_metadata: bool = field(default=False, compare=False, repr=False)

    @property
    def has_text(self) -> bool:
        """Whether the page's text is known, either as such or as Markdown."""
        return self.text is not None or self.markdown is not None

    def parts(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The fields that are set: those in a corpus's fingerprint, and all others.

        Users' baselines rest on the first part, so nothing is ever added to it.
        """
        values = vars(self) | {"blocks": tuple(map(asdict, self.blocks))}
        known = {key: value for key, value in values.items() if value not in (None, ())}
        metadata = () if known.pop("own_metadata") else ("title", "author")
        first = ("text", "with_snippets", "without_snippets", "blocks", *metadata)
        return {key: known.pop(key) for key in first if key in known}, known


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
    # For a page whose address is lost. Extractors are not told it.
    host: str | None = None

    @property
    def site(self) -> str | None:
        """The registrable domain, such as bbc.co.uk, if it is known."""
        address = self.url or self.host
        return site_of(address) if address else None


@dataclass(frozen=True)
class Skipped:
    """Something in the input that is not a page, such as an image in a WARC file."""

    where: str
    reason: str


# A part of a corpus that another machine can read for itself. It is small and picklable.
Shard = Callable[[], Iterator[Page | Skipped]]


@dataclass(frozen=True)
class Corpus:
    """A named stream of pages. Each call of `scan` starts over and keeps the same order."""

    name: str
    scan: Callable[[], Iterator[Page | Skipped]]
    credit: str = ""
    licence: str = ""
    published_metric: str | None = None
    # The SPECs of the extractors whose vote drafted some of its gold.
    drafted_by: tuple[str, ...] = ()
    # The absolute path of a user's corpus.
    path: Path | None = None
    # Reads the corpus once, and yields shards that together give just what `scan` gives.
    # It yields none if a file can only be read from its start.
    shards: Callable[[], Iterator[Shard]] | None = None

    def pages(self) -> Iterator[Page]:
        return (item for item in self.scan() if isinstance(item, Page))
