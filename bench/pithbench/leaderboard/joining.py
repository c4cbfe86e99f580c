"""Run new extractors on the leaderboard's pages, and place them among the published rows."""

from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from pithbench.errors import InputError
from pithbench.leaderboard.board import Board, build_board
from pithbench.leaderboard.published import ARCHIVE, open_published
from pithbench.runs.runner import run
from pithbench.runs.store.run import Run

CORPORA = ("wcxb", "magic", "harvest", "fundus")
SETTINGS: dict[str, Any] = {"output": "markdown", "where": {"split": ["kept-aside", "sealed"]}}
#: It runs beside every new row, to tell how this machine's times compare with the published ones.
REFERENCE = "trafilatura"
_FIXED = {"where": "--where", "columns": "--column", "rules": "--rules", "queries": "--queries"}


def join(specs: Sequence[str] = (), archive: Path = ARCHIVE, **options: Any) -> Board:
    """`options` are those of `run`. Without `specs`, nothing runs."""
    if fixed := [flag for name, flag in _FIXED.items() if options.pop(name, None)]:
        raise InputError(f"the leaderboard's pages and gold are fixed; leave out {fixed[0]}")
    if options.pop("output", None) == "text":
        raise InputError("the leaderboard compares Markdown; leave out --output")
    with open_published(archive) as published:
        new = None
        if specs:
            reference = _as_published(published)
            contestants = [*(spec for spec in specs if spec != reference), reference]
            options["repeat"] = options.get("repeat") or 1
            new = run(CORPORA, contestants, **SETTINGS, **options)
        return build_board(published, REFERENCE, new, specs)


def _as_published(published: Run) -> str:
    """The SPEC of the reference in the version whose times were published."""
    record = next(each for each in published.manifest.extractors if each.spec == REFERENCE)
    with suppress(PackageNotFoundError):
        if version(REFERENCE) == record.handshake.version:
            return REFERENCE
    return f"{REFERENCE}@{record.handshake.version}"
