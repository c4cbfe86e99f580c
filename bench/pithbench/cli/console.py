"""Results go to stdout; progress and warnings go to stderr."""

import sys
from collections.abc import Sequence

from pithbench.tables import escape
from pithbench.tables.table import Table


def emit(text: str) -> None:
    """Print a result. The caller has escaped what users wrote."""
    sys.stdout.write(text if text.endswith("\n") else text + "\n")


def notify(message: str) -> None:
    sys.stderr.write(escape.terminal(message) + "\n")


def show(tables: Sequence[Table], format: str = "text", document: object = None) -> None:
    """Print a result as tables, or as the JSON of its `document`."""
    from pithbench.tables.render import render_result

    emit(render_result(format, lambda: tables, lambda: document))
