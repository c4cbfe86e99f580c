"""The state of one attempt to find the article. Every removal goes through here."""

from dataclasses import dataclass, field

from .hooks import Hooks
from .metadata import Metadata
from .names import name_weight
from .options import Options
from .tree import Element, Node
from .verdict import Gap, Verdict

_BESIDE_ONLY_CHILD = Verdict("wrapper", "loose text, lost as its wrapper gave way to its one child")


@dataclass(frozen=True)
class Strictness:
    """The clean-ups in force. Each retry gives up one more."""

    strip_unlikely: bool = True
    weigh_names: bool = True
    clean_conditionally: bool = True


@dataclass
class Page:
    """What all attempts on one page share."""

    url: str | None
    options: Options
    hooks: Hooks
    metadata: Metadata
    traced: bool
    # The rest outlives an attempt, because Readability resets only the content of the body.
    byline: str | None = None
    body_was_scored: bool = False
    root_verdict: Verdict | None = None


@dataclass
class Attempt:
    page: Page
    strictness: Strictness
    body: Element
    scores: dict[Element, float] = field(default_factory=dict)
    candidates: list[Element] = field(default_factory=list)
    winner: Element | None = None
    winner_parent: Element | None = None
    article: Element = field(default_factory=lambda: Element("div"))
    # Filled only when the page is traced.
    kept: dict[Element, Verdict] = field(default_factory=dict)
    removed: dict[Element, Verdict] = field(default_factory=dict)
    passed_over: dict[Element, Verdict] = field(default_factory=dict)

    def weight(self, element: Element) -> int:
        """The points for an element's class and id."""
        if not self.strictness.weigh_names:
            return 0
        return name_weight(element.classes) + name_weight(element.attrs.get("id") or "")

    def remove(self, element: Element, verdict: Verdict) -> bool:
        """Remove the element, unless a repair spares it."""
        for spare in self.page.hooks.spare:
            if reprieve := spare(element, verdict, self):
                self.note_kept(element, reprieve)
                return False
        self.discard(element, verdict)
        return True

    def discard(self, element: Element, verdict: Verdict) -> None:
        self.detach(element)
        element.dismantle()
        if self.page.traced:
            self.removed[element] = verdict

    def detach(self, element: Element) -> None:
        element.replace_by(Gap(element) if self.page.traced else "")

    def note_kept(self, element: Element, verdict: Verdict) -> None:
        if self.page.traced:
            self.kept[element] = verdict

    def unwrap(self, wrapper: Element, child: Element) -> None:
        """Put an only child in its wrapper's place."""
        if self.page.traced:
            before, after = wrapper.children[: child.index], wrapper.children[child.index + 1 :]
            child.adopt([*self._gaps(before), *child.read(), *self._gaps(after)])
            if wrapper in self.kept:
                self.kept.setdefault(child, self.kept[wrapper])
        wrapper.replace_by(child)

    def _gaps(self, nodes: list[Node]) -> list[Node]:
        gaps: list[Node] = []
        for node in nodes:
            if isinstance(node, Gap):
                gaps.append(node)
            elif isinstance(node, str) and node.strip():
                loose = Element("span").adopt([node])
                self.removed[loose] = _BESIDE_ONLY_CHILD
                gaps.append(Gap(loose))
        return gaps
