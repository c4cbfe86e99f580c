"""What a worker is told and what it answers."""

from dataclasses import dataclass
from typing import Any, Literal

Status = Literal["ok", "empty", "error", "timeout", "crash", "limit"]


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
