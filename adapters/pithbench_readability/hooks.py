"""The points at which a repair may step in. With no hooks, the port is Readability."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, TypeAlias

from selectolax.lexbor import LexborHTMLParser

from .tree import Element
from .verdict import Prediction, Verdict

if TYPE_CHECKING:
    from .attempt import Attempt

# The elements that will make up the article, in order, each with the reason.
Selection: TypeAlias = dict[Element, Verdict]


@dataclass(frozen=True)
class Hooks:
    """In the order in which they are called."""

    prepare: tuple[Callable[[LexborHTMLParser], None], ...] = ()
    """Edit the document before scripts are removed."""
    begin: tuple[Callable[[Attempt], None], ...] = ()
    """Edit the body before it is pruned."""
    reject: tuple[Callable[[Element, Attempt], Verdict | None], ...] = ()
    """Prune an element that Readability would leave. Asked only about those with attributes."""
    spare: tuple[Callable[[Element, Verdict, Attempt], Verdict | None], ...] = ()
    """Overrule a removal."""
    excuse: tuple[Callable[[Element, Attempt], bool], ...] = ()
    """Cancel the negative weight of a class or id."""
    select: tuple[Callable[[Selection, Attempt], Selection], ...] = ()
    """Change what is gathered."""
    trim: tuple[Callable[[Attempt], None], ...] = ()
    """Edit the cleaned article."""
    settle: tuple[Callable[[Attempt], bool], ...] = ()
    """Accept a short article without a retry."""
    finish: tuple[Callable[[Attempt], None], ...] = ()
    """Edit the chosen article."""
    predict: tuple[Callable[[LexborHTMLParser], Prediction | None], ...] = ()
    """Overrule the predictor's refusal."""

    def __add__(self, other: Hooks) -> Hooks:
        return Hooks(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))
