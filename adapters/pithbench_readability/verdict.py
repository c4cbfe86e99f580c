"""Why an element was kept or removed."""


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


EMPTY = Verdict("empty", "holds no text")
