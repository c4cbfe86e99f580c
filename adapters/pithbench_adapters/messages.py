"""What a worker is told and what it answers."""

from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["ok", "empty", "error", "timeout", "crash", "limit"]
SUCCESSES = ("ok", "empty")
OutputFormat = Literal["text", "markdown"]


@dataclass(frozen=True)
class Limits:
    """What one page may cost. Memory is resident memory, of the worker and its children."""

    timeout_s: float = 60.0
    memory_mb: int = 4096
    output_chars: int = 20_000_000


@dataclass(frozen=True)
class Handshake:
    """Exactly what is being measured. It is the same on every start, and names no path."""

    name: str
    version: str
    runtime: str
    parser: str
    options: dict[str, Any]
    packages: dict[str, str]
    source_digest: str | None
    developed_on: list[str]
    extras: list[str]
    timed: bool
    #: How the text of a reply is to be read. Options can ask for Markdown in a text run, and an
    #: extractor that has neither Markdown nor HTML gives text in a Markdown run.
    output: OutputFormat = "text"
    #: Its own Markdown, its HTML through the shared converter, or its plain text in their place.
    markdown_from: Literal["own", "html", "text"] | None = None
    #: For a corpus in `developed_on`, the `tag=value` of the pages that were kept from it.
    unseen: dict[str, str] = field(default_factory=dict)
    #: Corpora on which a learned model answers only for sites that it never saw.
    cross_validated_on: list[str] = field(default_factory=list)
    #: The first 12 hex digits of the SHA-256 of each page that a model was trained on.
    trained_pages: list[str] = field(default_factory=list)
    #: Whether it is given each page's language: the page's tag, or else the shared detection.
    told_language: bool = False
    #: For a SPEC that names a git URL, the commit that its branch or tag named.
    commit: str | None = None
    #: The packages of the shared converter and language detector, where it uses them.
    shared_packages: dict[str, str] = field(default_factory=dict)
    #: Of our own code between a page and its output: the driver, the worker and the shared steps.
    driver_digest: str | None = None
    #: Where a part of the extractor lies that pithbench cannot identify.
    hidden: Literal["program", "server"] | None = None
    #: The `address_digest` of each page that a model was trained on.
    trained_addresses: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reply:
    """The outcome for one page. Only `ok` has text; only `ok` and `empty` have times."""

    status: Status
    text: str = ""
    cpu_ms: float | None = None
    wall_ms: float | None = None
    error: str | None = None
    title: str | None = None
    author: str | None = None
    readerable: bool | None = None
    #: Of publication, in the extractor's own spelling.
    date: str | None = None
    #: Why the metadata is missing, where asking for it failed and the text did not.
    metadata_error: str | None = None
    #: As counted by the server of a language model.
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    #: True for a failure that is no fault of the page, such as a 401 or a refused connection.
    transient: bool | None = None
    #: Digests of the files and variables that the worker had used, beyond those of its handshake.
    inputs: dict[str, str] | None = None
