"""Controlled experiments that show which shape of page trips which extractor."""

from pithbench.probes.results import ProbeRun, load_probes
from pithbench.probes.runner import run_probes

__all__ = ["ProbeRun", "load_probes", "run_probes"]
