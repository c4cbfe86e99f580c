"""Follow each piece of text through an attempt. Only `explain` and `debug` pay for this."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from ..dom.markup import Markup
from ..dom.tree import BREAKING_TAGS, Element, Node
from .verdict import Verdict

# Numbers the source's elements. An attribute survives the new parse before a retry.
ORIGIN_ATTRIBUTE = "data-pithbench-origin"

_log = logging.getLogger("pithbench_readability")


@dataclass(frozen=True)
class Decision:
    element: Element
    verdict: Verdict
    kept: bool


class Passage(str):
    """A text node that knows where it stood, and the last decision that touched it."""

    block: int
    """Equal for the passages between two block boundaries."""
    owner: Element
    decision: Decision | None = None
    gathered = False
    """Whether it was in the article at some time."""


class Trace:
    def __init__(self, body: Element, *, debug: bool) -> None:
        self.passages: list[Passage] = []
        self.origins: dict[Element, int] = {}
        self._debug = debug
        self._watch(body)

    def note(self, element: Element, verdict: Verdict, *, kept: bool) -> None:
        if self._debug:
            name = f"{element.tag} {element.names}".strip()
            _log.debug("%s <%s>: %s", "kept" if kept else "dropped", name, verdict.reason)
        decision = Decision(element, verdict, kept)
        for passage in passages_in(element):
            # Text that a repair saved is better explained by that than by where it then went.
            earlier = passage.decision
            if not (kept and earlier and earlier.kept):
                passage.decision = decision

    def note_gathered(self, article: Element) -> None:
        for passage in passages_in(article):
            passage.gathered = True

    def _watch(self, body: Element) -> None:
        block = 0
        self._take_origin(body)
        path = [(body, body, enumerate(body.read()))]
        while path:
            parent, owner, children = path[-1]
            for index, child in children:
                if isinstance(child, Element):
                    self._take_origin(child)
                    breaks = child.tag in BREAKING_TAGS
                    block += breaks
                    owns = breaks and child in self.origins
                    path.append((child, child if owns else owner, enumerate(child.read())))
                    break
                if not isinstance(child, Markup):
                    parent.children[index] = passage = Passage(child)
                    passage.block, passage.owner = block, owner
                    self.passages.append(passage)
            else:
                block += path.pop()[0].tag in BREAKING_TAGS

    def _take_origin(self, element: Element) -> None:
        origin = element.attrs.pop(ORIGIN_ATTRIBUTE, None)
        if origin and origin.isdecimal():
            self.origins[element] = int(origin)


def passages_in(element: Element) -> Iterator[Passage]:
    pending: list[Node] = [element]
    for node in pending:
        if isinstance(node, Element):
            pending += node.children
        elif isinstance(node, Passage):
            yield node
