"""Benchmark extractors of a web page's main content. docs/api.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pithbench.comparison.build import compare
    from pithbench.comparison.gate import Gate
    from pithbench.errors import InputError
    from pithbench.report.build import summarize
    from pithbench.runs.baseline import save_baseline
    from pithbench.runs.observer import Observer
    from pithbench.runs.runner import rescore, run
    from pithbench.runs.store import Run, load

__all__ = [
    "Gate",
    "InputError",
    "Observer",
    "Run",
    "compare",
    "load",
    "rescore",
    "run",
    "save_baseline",
    "summarize",
]

# Loaded on first use, so that `pithbench --help` and `pithbench extract` start quickly.
_HOMES = {
    "Gate": "comparison.gate",
    "InputError": "errors",
    "Observer": "runs.observer",
    "Run": "runs.store",
    "compare": "comparison.build",
    "load": "runs.store",
    "rescore": "runs.runner",
    "run": "runs.runner",
    "save_baseline": "runs.baseline",
    "summarize": "report.build",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'pithbench' has no attribute {name!r}")
        return getattr(import_module(f"pithbench.{_HOMES[name]}"), name)
