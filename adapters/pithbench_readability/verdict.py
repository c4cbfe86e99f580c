"""Why an element was kept or removed."""

from __future__ import annotations

from .tree import Element


class Verdict:
    """A rule's name, and its reason as a template that is filled in only when someone asks."""

    __slots__ = ("facts", "rule", "template")

    def __init__(self, rule: str, template: str, **facts: object) -> None:
        self.rule = rule
        self.template = template
        self.facts = facts

    @property
    def reason(self) -> str:
        return self.template.format(**self.facts)


class Gap(str):
    """Left by a traced attempt where it took an element away. As text it is empty."""

    __slots__ = ("element",)
    element: Element

    def __new__(cls, element: Element) -> Gap:
        gap = super().__new__(cls)
        gap.element = element
        return gap
