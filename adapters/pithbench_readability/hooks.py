"""The points at which a repair may step in. With no hooks, the port is Readability."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .attempt import Attempt
    from .tree import Element
    from .verdict import Verdict


@dataclass(frozen=True)
class Hooks:
    # A verdict from one of these overrules a removal.
    spare: tuple[Callable[[Element, Verdict, Attempt], Verdict | None], ...] = ()
