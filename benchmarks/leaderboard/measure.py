"""The runs behind results/. A stored run is reused unless its pages or extractors changed."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import pithbench
from pithbench.cli.progress import progress_bar
from pithbench.errors import DifferentRun

OURS = ["readability", "readability-plus"]
ORIGINAL = "readability-js"
PEERS = [
    "trafilatura",
    "readability-lxml",
    "resiliparse",
    "justext",
    "goose3",
    "newspaper4k",
    "boilerpy3",
    "defuddle",
    "all-text",
]
EVERYONE = [*OURS, ORIGINAL, *PEERS]

SMALL_CORPORA = ["fixtures", "reported", "aeb"]
LARGE_CORPORA = ["wcxb", "trafilatura-eval", "daniel"]
REAL_CORPORA = ["aeb", *LARGE_CORPORA]


Result = TypeVar("Result")


def afresh(out: Path, start: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """Continue what `out` holds, or start over if that is now out of date."""
    with progress_bar() as observer:
        attempt = partial(start, *arguments, out=out, observer=observer, **options)
        try:
            return attempt()
        except DifferentRun:
            shutil.rmtree(out)
            return attempt()


def measure(
    out: Path, corpora: Sequence[str], specs: Sequence[str], **options: Any
) -> pithbench.Run:
    return afresh(out, pithbench.run, corpora, specs, **options)


def corpus_runs(folder: Path, corpus: str) -> list[pithbench.Run]:
    """On a large corpus the port runs apart, so that a change to it reruns nothing else."""
    if corpus in SMALL_CORPORA:
        return [measure(folder / corpus, [corpus], EVERYONE, extras=["metadata"])]
    return [
        measure(folder / f"{corpus}-port", [corpus], OURS, repeat=1, extras=["metadata"]),
        measure(folder / f"{corpus}-js", [corpus], [ORIGINAL], repeat=1, extras=["metadata"]),
        measure(folder / f"{corpus}-peers", [corpus], PEERS, repeat=1),
    ]
