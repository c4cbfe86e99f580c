"""Whether a change between two versions lies in the extractor, or in what it depends on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pithbench.provenance.trials import Trials, VersionTrial
from pithbench_adapters import AdapterError, Pins

#: Each costs an environment. With more changes than this, all are named together.
MOST_TRIED_ALONE = 8

Changes = dict[str, tuple[str | None, str | None]]


@dataclass(frozen=True)
class ChangeCause:
    #: `both` where each has a part in it, and `unknown` where they would not run apart.
    kind: Literal["extractor", "dependency", "both", "unknown"]
    #: The dependencies that could not be held still, with their versions before and after.
    changed: Changes = field(default_factory=dict)
    #: The names of the changed dependencies that cause the difference.
    dependencies: list[str] = field(default_factory=list)


def find_cause(trials: Trials, before: VersionTrial, after: VersionTrial) -> ChangeCause:
    """Runs each version's code on the other's dependencies."""
    old, new = before.dependencies, after.dependencies
    changed: Changes = {
        name: (old.get(name), new.get(name))
        for name in sorted(old | new)
        if old.get(name) != new.get(name)
    }
    if not changed:
        return ChangeCause("extractor")
    trials.notify(f"Dependencies changed too ({', '.join(changed)}): trying them apart")
    for own, other in ((before, after), (after, before)):
        crossed = _run_on(trials, own, own.dependencies | other.dependencies)
        if crossed is None:
            continue
        if crossed.agrees_with(own):
            return ChangeCause("extractor", changed)
        if crossed.agrees_with(other):
            return ChangeCause("dependency", changed, _culprits(trials, own, other, changed))
        if not crossed.reply.error:  # An error more likely means that the two do not fit.
            return ChangeCause("both", changed)
    return ChangeCause("unknown", changed)


def _culprits(
    trials: Trials, own: VersionTrial, other: VersionTrial, changed: Changes
) -> list[str]:
    suspects = [name for name in changed if name in other.dependencies]
    if 1 < len(suspects) <= MOST_TRIED_ALONE:
        for name in suspects:
            alone = _run_on(trials, own, own.dependencies | {name: other.dependencies[name]})
            if alone and alone.agrees_with(other):
                return [name]
    return suspects


def _run_on(
    trials: Trials, trial: VersionTrial, dependencies: Mapping[str, str]
) -> VersionTrial | None:
    try:
        return trials.run(trial.revision, Pins(dependencies, exact=True))
    except AdapterError:
        return None
