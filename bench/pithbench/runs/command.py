"""A run's arguments: their bounds, and the command line that gives them again."""

import shlex
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from pithbench import tags
from pithbench.errors import InputError
from pithbench.runs.store.manifest import Manifest, Settings
from pithbench_adapters import pinned_spec

DEFAULT_TIMEOUT_S = 60.0
LONGEST_TIMEOUT_S = 86_400


def command(manifest: Manifest, metrics: Iterable[str]) -> str:
    """With each extractor's version pinned, and the `metrics` that were asked for."""
    settings = manifest.settings
    words = ["pithbench", "run", *(corpus.source for corpus in manifest.corpora)]
    if "metadata" in settings.extras:
        words.append("--metadata")
    options = [("-e", pinned_spec(each.spec, each.handshake)) for each in manifest.extractors]
    if any(each.label for each in manifest.extractors):
        options += [("--name", each.label) for each in manifest.extractors]
    if not settings.repeat_sample:
        options.append(("--repeat", str(settings.repeat)))
    if settings.output != "text":
        options.append(("--output", settings.output))
    options += [("--column", f"{field}={name}") for field, name in settings.columns.items()]
    options += [("--where", condition) for condition in tags.conditions(settings.where)]
    options += [("--metric", metric) for metric in metrics]
    if manifest.rules_source:
        options.append(("--rules", manifest.rules_source))
    if manifest.tokenizer:
        options.append(("--tokenizer", manifest.tokenizer))
    if search := manifest.retrieval:
        options += [("--queries", search.source), ("--chunk-words", str(search.chunk_words))]
        options.append(("--budget-words", str(search.budget_words)))
    if settings.timeout != DEFAULT_TIMEOUT_S:
        options.append(("--timeout", f"{settings.timeout:g}"))
    if settings.limit:
        options.append(("--limit", str(settings.limit)))
    if settings.sample:
        options.append(("--sample", str(settings.sample)))
    return shlex.join([*words, *(word for option in options for word in option)])


def arguments(settings: Settings) -> dict[str, Any]:
    """The keyword arguments with which `run` has these settings again."""
    given = asdict(settings)
    if given.pop("repeat_sample"):
        given["repeat"] = None
    return given


def check_numbers(timeout: float = DEFAULT_TIMEOUT_S, **counts: int | None) -> None:
    if not 0 < timeout <= LONGEST_TIMEOUT_S:
        raise InputError(f"timeout is {timeout}; give seconds above 0, up to {LONGEST_TIMEOUT_S}")
    for name, count in counts.items():
        if count is not None and count < 1:
            raise InputError(f"{name} is {count}; give 1 or more")
