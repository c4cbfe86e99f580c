"""What each figure means, in one line."""

from collections.abc import Iterable

from pithbench.report.compute.rows import metric_of
from pithbench.score import METRICS
from pithbench.tables.table import Table

_HIGHER, _LOWER = "Higher is better.", "Lower is better."
_OWN = {
    "determinism": f"Pages whose output is the same, byte for byte, in every repeat. {_HIGHER}",
    "cpu-ms": f"CPU time for a page, in milliseconds, without start-up. {_LOWER}",
    "wall-ms": f"Time by the clock for a page, waiting for a server included. {_LOWER}",
    "prompt-tokens": f"Tokens sent for a page, as the server counted them. {_LOWER}",
    "completion-tokens": "Tokens that came back for a page, as the server counted them.",
}


def meaning(key: str) -> str:
    """What the metric measures, and which way is better."""
    name = metric_of(key)
    if name in _OWN:
        return _OWN[name]
    metric = METRICS[name]
    return f"{metric.meaning} {_HIGHER if metric.higher_is_better else _LOWER}"


def is_metric(key: str) -> bool:
    return metric_of(key) in METRICS or key in _OWN


def table(shown: Iterable[Table]) -> Table:
    names = dict.fromkeys(metric_of(key) for each in shown for key in each.metrics)
    rows = [[name, meaning(name)] for name in names]
    return Table("What the metrics mean", ["metric", "meaning"], rows, key="meanings")
