"""The runs behind results/. Stored outputs are reused unless their page or extractor changed."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import pithbench
from pithbench.cli.progress import progress_bar
from pithbench.errors import DifferentRun

Result = TypeVar("Result")


def afresh(out: Path, start: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """Continue what `out` holds. If that is out of date, a new run takes what is still true."""
    outdated = out.parent / "outdated" / out.name
    with progress_bar() as observer:
        attempt = partial(start, *arguments, out=out, observer=observer, **options)
        try:
            result = attempt(reuse=sorted(outdated.glob("*")))
        except DifferentRun:
            outdated.mkdir(parents=True, exist_ok=True)
            out.rename(outdated / str(len(list(outdated.iterdir()))))
            result = attempt(reuse=sorted(outdated.glob("*")))
    shutil.rmtree(outdated, ignore_errors=True)
    return result


def measure(
    out: Path, corpora: Sequence[str], specs: Sequence[str], **options: Any
) -> pithbench.Run:
    return afresh(out, pithbench.run, corpora, specs, **options)


def without_page_text(run: pithbench.Run) -> pithbench.Run:
    """An error message may quote its page, so what we publish is made from baselines."""
    return pithbench.save_baseline(run, run.path.parent / "baselines" / run.path.name, replace=True)
