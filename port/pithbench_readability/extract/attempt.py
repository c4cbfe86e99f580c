"""One attempt to find the article, and the points at which a repair may step into it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields
from enum import Enum, auto
from typing import Any, Final, TypeAlias

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..dom.document import Document
from ..dom.survey import SourceEdit
from ..dom.tree import Element
from ..dom.urls import Base
from ..metadata.claims import Claims
from ..metadata.metadata import Metadata
from ..options import Options
from .names import CUES, name_weight
from .trace import Trace
from .verdict import Prediction, Verdict

WHOLE_BODY: Final = Verdict("whole-body", "no part of the body stood out, so all of it is taken")


@dataclass(frozen=True)
class Strictness:
    """The clean-ups in force. Each retry gives up one more."""

    strip_unlikely: bool = True
    weigh_names: bool = True
    clean_conditionally: bool = True

    @property
    def given_up(self) -> tuple[str, ...]:
        return tuple(name for name, in_force in asdict(self).items() if not in_force)


class Kind(Enum):
    """What the repairs take a page for. Lists and links are clutter only in a story."""

    STORY = auto()
    THREAD = auto()
    OVERVIEW = auto()
    # A manual, newsletter or live blog, whose markup shows where its text begins and ends.
    DOCUMENT = auto()


@dataclass
class Page:
    """What all attempts on one page share."""

    url: str | None
    options: Options
    hooks: Hooks
    metadata: Metadata
    claims: Claims
    traced: bool
    base: Base | None = None
    # The rest outlives an attempt, because Readability resets only the content of the body.
    byline: str | None = None
    body_was_scored: bool = False
    pruned_root: str | None = None


@dataclass
class Attempt:
    """Every removal goes through here."""

    page: Page
    strictness: Strictness
    source: LexborNode
    body: Element
    trace: Trace | None
    scores: dict[Element, float] = field(default_factory=dict)
    candidates: list[Element] = field(default_factory=list)
    winner: Element = field(init=False)
    winner_verdict: Verdict = WHOLE_BODY
    winner_parent: Element = field(init=False)
    article: Element = field(default_factory=lambda: Element("div"))
    # In document order, as gathered. Those since removed have no parent.
    elements: list[Element] = field(default_factory=list)
    length: int = 0
    is_accepted: bool = False
    kind: Kind = Kind.STORY
    # For repairs to keep what they worked out, under the function that did.
    memo: dict[object, Any] = field(default_factory=dict)

    @property
    def is_story(self) -> bool:
        return self.kind is Kind.STORY

    def weight(self, element: Element) -> int:
        """The points for an element's class and id."""
        if not self.strictness.weigh_names:
            return 0
        weight = name_weight(element.classes)
        if identifier := element.attrs.get("id"):
            weight += name_weight(identifier)
        if weight < 0 and any(excuse(element, self) for excuse in self.page.hooks.excuse):
            return 0
        return weight

    def is_spared(self, element: Element, verdict: Verdict) -> bool:
        """Whether a repair overrules the verdict."""
        for reprieve in self.page.hooks.spare:
            if verdict.rule in reprieve.rules and (why := reprieve.judge(element, verdict, self)):
                self.note(element, why, kept=True)
                return True
        return False

    def remove(self, element: Element, verdict: Verdict) -> bool:
        """Remove the element, unless a repair spares it."""
        if self.is_spared(element, verdict):
            return False
        self.discard(element, verdict)
        return True

    def discard(self, element: Element, verdict: Verdict) -> None:
        self.note(element, verdict, kept=False)
        element.replace_by("")
        element.dismantle()

    def note(self, element: Element, verdict: Verdict, *, kept: bool) -> None:
        if self.trace is not None:
            self.trace.note(element, verdict, kept=kept)


# The elements that will make up the article, in order, each with the reason.
Selection: TypeAlias = dict[Element, Verdict]


Judge: TypeAlias = Callable[[Element, Attempt], Verdict | None]


class Rejection:
    """`judge` is asked only where `cue` matches in a run of letters of a class, id or role."""

    def __init__(self, cue: str, judge: Judge) -> None:
        self.bit = CUES.add(cue)
        self.judge = judge


class Reprieve:
    """`judge` is asked only about the removals that one of these rules has decided."""

    def __init__(
        self, rules: str, judge: Callable[[Element, Verdict, Attempt], Verdict | None]
    ) -> None:
        self.rules = set(rules.split())
        self.judge = judge


@dataclass(frozen=True)
class Hooks:
    """In the order in which they are called. With none, the port is Readability."""

    source: tuple[SourceEdit, ...] = ()
    """Edit the HTML before it is parsed."""
    prepare: tuple[Callable[[Document], None], ...] = ()
    """Edit the document before scripts are removed."""
    inline: tuple[Callable[[LexborNode], bool], ...] = ()
    """Take for part of a line a node that Readability takes for a block."""
    begin: tuple[Callable[[Attempt], None], ...] = ()
    """Edit the body before it is pruned."""
    reject: tuple[Rejection, ...] = ()
    """Prune an element that Readability would leave."""
    spare: tuple[Reprieve, ...] = ()
    """Overrule a removal."""
    excuse: tuple[Callable[[Element, Attempt], bool], ...] = ()
    """Cancel the negative weight of a class or id."""
    select: tuple[Callable[[Selection, Attempt], Selection], ...] = ()
    """Change what is gathered."""
    trim: tuple[Callable[[Attempt], None], ...] = ()
    """Edit the cleaned article."""
    settle: tuple[Callable[[Attempt], bool], ...] = ()
    """Accept a short article without a retry."""
    finish: tuple[Callable[[Attempt], None], ...] = ()
    """Edit the chosen article, or correct the page's metadata."""
    predict: tuple[Callable[[LexborHTMLParser], Prediction | None], ...] = ()
    """Overrule the predictor's refusal."""

    def __add__(self, other: Hooks) -> Hooks:
        """A hook that two repairs share runs once, in the place of the first."""
        both = [getattr(self, one.name) + getattr(other, one.name) for one in fields(self)]
        return Hooks(*[tuple(dict.fromkeys(hooks)) for hooks in both])
