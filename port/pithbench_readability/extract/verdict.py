"""Why an element was kept or removed, and why a page is thought readerable."""

from dataclasses import dataclass
from typing import Final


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


@dataclass(frozen=True)
class Prediction:
    readerable: bool
    score: float
    """Counting stops as soon as the score is enough."""
    reason: str


EMPTY: Final = Verdict("empty", "holds no text")
