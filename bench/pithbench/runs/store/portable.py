"""Paths in a baseline's manifest. It is committed, so they are written relative to its folder.

A path that shares no folder with the baseline, such as /usr/bin/lynx, stays as it was typed.
"""

import os
import re
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec

from pithbench.runs.store.manifest import Manifest

HERE = "$BASELINE"
_FROM_HERE = re.compile(rf"{re.escape(HERE)}((?:/\.\.)*)(?=/)")


def relative(manifest: Manifest, folder: Path) -> Manifest:
    """The manifest as the baseline in `folder` stores it."""
    steps = {str(above): up for up, above in enumerate(_upwards(folder)[:-1])}
    # Neither the middle of a longer path nor of an address.
    absolute = re.compile(rf"(?<![\w.~-])({'|'.join(map(re.escape, steps))})(?=/)")
    return _rewritten(manifest, absolute, lambda found: HERE + "/.." * steps[found[1]])


def resolved(manifest: Manifest, folder: Path) -> Manifest:
    """The manifest of the baseline in `folder` with its paths absolute again."""
    if not manifest.baseline:
        return manifest
    upwards = _upwards(folder)

    def absolute(found: re.Match[str]) -> str:
        return str(upwards[min(found[1].count("/"), len(upwards) - 1)]).removesuffix("/")

    return _rewritten(manifest, _FROM_HERE, absolute)


def _upwards(folder: Path) -> list[Path]:
    start = Path(os.path.abspath(folder))  # noqa: PTH100 (as typed, links and all)
    return [start, *start.parents]


def _rewritten(
    manifest: Manifest, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]
) -> Manifest:
    def rewrite(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: rewrite(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [rewrite(item) for item in value]
        return pattern.sub(replacement, value) if isinstance(value, str) else value

    return msgspec.convert(rewrite(asdict(manifest)), Manifest)
