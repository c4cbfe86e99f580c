"""Hierarchical delta debugging: cut a page down, level by level, while a test still passes."""

import time
from collections.abc import Callable, Iterator

from pithbench.markup.spans import Node, Span, parse, without
from pithbench.shrink import cuts


class Reduction:
    """`html` is at all times the smallest page that is known to pass `test`."""

    def __init__(self, html: str, test: Callable[[str], bool], apart: str | None = None) -> None:
        """The markup that sets the text `apart` from the rest of the page is left standing."""
        self.html = html
        self._test = test
        self._apart = apart
        self._nodes = parse(html)
        self._failed: set[int] = set()

    def run(self, deadline: float) -> bool:
        """Whether it got to where no one cut passes, before `time.monotonic()` was `deadline`."""
        size = None
        while size != len(self.html):
            size = len(self.html)
            for batch in self._batches():
                if not self._apply(batch, deadline):
                    return False
        return True

    def _batches(self) -> Iterator[list[cuts.Cut]]:
        """Each batch is worked out from the page as the one before has left it."""
        yield cuts.bulk(self._nodes)
        depth = 0
        while batch := cuts.subtrees(self.html, self._nodes, depth):
            yield batch
            depth += 1
        yield cuts.blanks(self.html, self._nodes)
        yield cuts.attributes(self.html, self._nodes, self._protected())
        yield cuts.wrappers(self._nodes, self._protected())
        yield cuts.phrases(self.html, self._nodes)

    def _protected(self) -> set[Node]:
        return cuts.setting(self.html, self._nodes, self._apart) if self._apart else set()

    def _apply(self, batch: list[cuts.Cut], deadline: float) -> bool:
        """Make all the cuts at once; where that fails, try each half in the same way."""
        whole = self.html
        made: list[Span] = []
        pending = [batch] if batch else []
        while pending:
            if time.monotonic() >= deadline:
                return False
            group = pending.pop()
            spans = made + [span for cut in group for span in cut]
            if self._passes(candidate := without(whole, spans)):
                self.html, made = candidate, spans
            elif half := len(group) // 2:
                pending += [group[:half], group[half:]]
        if made:
            self._nodes = parse(self.html)
        return True

    def _passes(self, html: str) -> bool:
        if hash(html) not in self._failed and self._test(html):
            return True
        self._failed.add(hash(html))
        return False
