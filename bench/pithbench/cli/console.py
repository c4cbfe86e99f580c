"""Results go to stdout; progress and warnings go to stderr."""

import sys

from pithbench.tables import escape


def emit(text: str) -> None:
    """Print a result. The caller has escaped what users wrote."""
    sys.stdout.write(text if text.endswith("\n") else text + "\n")


def notify(message: str) -> None:
    sys.stderr.write(escape.terminal(message) + "\n")
