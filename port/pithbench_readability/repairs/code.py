"""Code loses its lines and its language, or keeps its line numbers and copy buttons."""

from typing import Final

from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Reprieve
from ..extract.verdict import Verdict
from ..markdown.code import tidy_code
from ._evidence import is_code_listing

_LISTING: Final = Verdict("code", "it holds a code listing")


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    return _LISTING if is_code_listing(element, attempt) else None


HOOKS = Hooks(
    prepare=(tidy_code,), spare=(Reprieve("no-content many-inputs many-images filler", _spare),)
)
