"""How figures and counts are worded in tables."""

from collections.abc import Mapping, Sequence

from pithbench.figure import Figure
from pithbench.tables.table import Cell


def measure(figure: Figure | None, digits: int = 3) -> Cell:
    """The value and its interval."""
    if figure is None:
        return None
    if figure.low is None or figure.high is None:
        return figure.value
    return f"{figure.value:.{digits}f} ({figure.low:.{digits}f}–{figure.high:.{digits}f})"


def share(figure: Figure) -> str:
    """Count of total, then the rate and its interval."""
    rate = measure(figure)
    return f"{figure.count}/{figure.total} = {rate if isinstance(rate, str) else f'{rate:.3f}'}"


def change(figure: Figure, digits: int = 3) -> str:
    """A signed difference and its interval."""
    form = f"+z.{digits}f"
    interval = "" if figure.low is None else f" ({figure.low:{form}} to {figure.high:{form}})"
    return f"{figure.value:{form}}{interval}"


def p_value(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else "<0.001"


def milliseconds(ms: float | None) -> Cell:
    return None if ms is None else f"{ms:.{2 if ms < 1 else 1}f}"


def as_cells(record: Mapping[str, Cell], fields: Sequence[str]) -> list[Cell]:
    """Fields of a JSON record for a line of CSV, which has true and false as 1 and 0."""
    return [int(value) if isinstance(value := record[name], bool) else value for name in fields]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def some(names: Sequence[str], most: int | None) -> str:
    """The first few of a list, and how many more there are."""
    shown = names[:most]
    more = len(names) - len(shown)
    return ", ".join(shown) + (f" and {more} more" if more else "")


def listed(names: Sequence[str], most: int) -> str:
    """For a sentence: `a, b and c`, or `a, b and 5 more`."""
    if len(names) > most:
        return some(names, most - 1)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
