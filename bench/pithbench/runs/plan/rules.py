"""Which site rules give a run its gold."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.observer import Observer
from pithbench.runs.store.run import Run
from pithbench.sites.gold import RulesFile, read_rules_file

RulesLike = str | Path | RulesFile


def choose_rules(
    given: RulesLike | None, stored: Run | None, observer: Observer
) -> RulesFile | None:
    """The rules that are given, or else the copy that a `stored` run keeps."""
    if given is not None:
        return given if isinstance(given, RulesFile) else read_rules_file(given)
    if copy := stored and stored_rules(stored):
        with suppress(InputError):
            if read_rules_file(copy.source) != copy:
                observer.notify(
                    f"{copy.source} has changed, and the run keeps its own copy of the rules; "
                    f"pass --rules {copy.source} to use the new ones"
                )
    return copy or None


def stored_rules(run: Run) -> RulesFile | None:
    manifest = run.manifest
    return RulesFile(manifest.rules_source or "", manifest.rules) if manifest.rules else None


def under_rules(run: Run, rules: RulesFile | None) -> Run:
    """The run with these rules. If they are new to it, it is yet to be scored."""
    text, source = (rules.text, rules.source) if rules else (None, None)
    if run.is_baseline or text == run.manifest.rules:
        return run
    return Run(run.path, replace(run.manifest, rules=text, rules_source=source, complete=False))
