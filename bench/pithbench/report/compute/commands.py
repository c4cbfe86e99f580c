"""The commands that make a report again."""

import shlex
from collections.abc import Mapping, Sequence

from pithbench import stats, tags
from pithbench.runs.store.run import Run
from pithbench_adapters import pinned_spec


def reproducing(
    runs: Sequence[Run],
    by: str | None,
    where: Mapping[str, list[str]],
    resample: str | None,
    margin: float,
) -> str:
    folders = [f"run-{number}" for number in range(1, len(runs) + 1)]
    words = ["pithbench", "report", *folders, *(["--by", by] if by else [])]
    words += [word for condition in tags.conditions(where) for word in ("--where", condition)]
    # A run that recorded no sites resamples pages. Its repeat would have sites, so it must be told.
    if resample == "pages" or not any(run.manifest.records("site") for run in runs):
        words += ["--resample", "pages"]
    elif resample:
        words += ["--resample", resample]
    words += ["--margin", str(margin)] * (margin != stats.MARGIN)
    lines = [[*_pinned(run), "--out", out] for run, out in zip(runs, folders, strict=True)]
    return "\n".join(map(shlex.join, [*lines, words]))


def _pinned(run: Run) -> list[str]:
    """Older runs stored their command as it was typed, perhaps with no versions."""
    pins = {e.spec: pinned_spec(e.spec, e.handshake) for e in run.manifest.extractors}
    words = shlex.split(run.manifest.command)
    before = ["", *words]
    return [pins.get(w, w) if flag == "-e" else w for flag, w in zip(before, words, strict=False)]
