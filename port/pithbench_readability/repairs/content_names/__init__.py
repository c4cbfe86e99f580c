"""Content is removed because its class or id happens to contain a furniture word.

Three kinds of evidence outweigh a name: the landmarks that an element holds, its own markup, and
its place in the flow of the text.
"""

from ...dom.tree import Element
from ...extract.attempt import Attempt, Hooks, Reprieve
from ...extract.names import furniture_word, name_weight
from ...extract.verdict import Verdict
from .._flow import place_in_text
from .._words import is_modifier
from .landmarks import wraps_the_story
from .markup import marks_content
from .roles import role_in_text


def sign_of_content(element: Element, attempt: Attempt) -> str | None:
    """Why the element is content whatever its name, if it is."""
    return (
        wraps_the_story(element, attempt)
        or marks_content(element, attempt)
        or place_in_text(element)
    )


def _spare_by_role(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    reason = role_in_text(element, verdict.rule, attempt)
    return Verdict("content-names", reason) if reason else None


def _spare_by_name(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    reason: str | None
    if _is_only_modified(element, attempt):
        reason = "the word tells only a state, a topic or a style"
    elif (reason := sign_of_content(element, attempt)) is None:
        return None
    return Verdict("content-names", "kept in spite of its class or id: {why}", why=reason)


def _is_only_modified(element: Element, attempt: Attempt) -> bool:
    """Whether only classes such as "has-sidebar" and "overflow-hidden" weigh against it."""
    names = element.names.split()
    others = [name for name in names if not is_modifier(name)]
    rest = " ".join(others)
    return len(others) < len(names) and name_weight(rest) >= 0 and not furniture_word(rest)


HOOKS = Hooks(
    spare=(
        Reprieve("tag byline title unlikely-role", _spare_by_role),
        Reprieve("unlikely-name negative-name share", _spare_by_name),
    ),
    excuse=(_is_only_modified,),
)
