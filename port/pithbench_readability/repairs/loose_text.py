"""Text beside a wrapper's only child is lost with the wrapper, if it ends in a space."""

from typing import Final

from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Reprieve
from ..extract.verdict import Verdict

_HAS_TEXT: Final = Verdict("loose-text", "a wrapper that has text of its own")


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    has_text = any(isinstance(node, str) and node.strip() for node in element.children)
    return _HAS_TEXT if has_text else None


HOOKS = Hooks(spare=(Reprieve("wrapper", _spare),))
