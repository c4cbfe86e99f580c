"""Code loses its lines and its language, or keeps its line numbers and copy buttons."""

from typing import Final

from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks
from ..extract.verdict import Verdict
from ..markdown.code import tidy_code
from ._evidence import is_code_listing

_MIX_RULES: Final = frozenset({"no-content", "many-inputs", "many-images", "filler"})

_LISTING: Final = Verdict("code", "it holds a code listing")


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    is_listing = verdict.rule in _MIX_RULES and is_code_listing(element, attempt)
    return _LISTING if is_listing else None


HOOKS = Hooks(prepare=(tidy_code,), spare=(_spare,))
