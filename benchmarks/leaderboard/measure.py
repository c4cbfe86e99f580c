"""The runs behind results/. Stored outputs are reused unless their page or extractor changed."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pithbench
from pithbench.cli.progress import progress_bar

Result = TypeVar("Result")


def afresh(out: Path, start: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """Continue what `out` holds. If that is out of date, a new run takes what is still true."""
    with progress_bar() as observer:
        return start(*arguments, out=out, observer=observer, renew=True, **options)


def measure(
    out: Path, corpora: Sequence[str], specs: Sequence[str], **options: Any
) -> pithbench.Run:
    return afresh(out, pithbench.run, corpora, specs, **options)


def without_page_text(run: pithbench.Run) -> pithbench.Run:
    """An error message may quote its page, so what we publish is made from baselines."""
    return pithbench.save_baseline(run, run.path.parent / "baselines" / run.path.name, replace=True)
