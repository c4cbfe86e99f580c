"""Visit a tree's nodes in document order, and go into only the elements that the caller picks."""

from typing import final

from .tree import Element, Node


@final
class Walk:
    """It counts its way through the children, since compiled code does that without allocating."""

    def __init__(self, root: Element) -> None:
        self.parent = root
        self.parents: list[Element] = []  # Those above `parent`, from the root down.
        self._children = root.read()
        self._at = 0
        self._places: list[int] = []

    def next(self) -> Node | None:
        """The next child of `parent`, or None after its last."""
        at = self._at
        if at == len(self._children):
            return None
        self._at = at + 1
        return self._children[at]

    def enter(self, element: Element) -> None:
        self.parents.append(self.parent)
        self._places.append(self._at)
        self.parent, self._children, self._at = element, element.read(), 0

    def leave(self) -> Element:
        """Go on after `parent`, and return it."""
        left, self.parent = self.parent, self.parents.pop()
        self._children, self._at = self.parent.children, self._places.pop()
        return left
