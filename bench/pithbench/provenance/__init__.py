"""From a changed output to the version that changed it, and from a stored run to the same run."""

from pithbench.provenance.bisection import Bisection, bisect
from pithbench.provenance.reproduction import Reproduction, reproduce

__all__ = ["Bisection", "Reproduction", "bisect", "reproduce"]
