"""Last phase, for the chosen attempt only: absolute URLs, fewer wrappers, no classes."""

from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.jstext import split
from ..dom.measure import text_length
from ..dom.source import has_ancestor
from ..dom.tree import Element
from ..dom.urls import Base, resolve_urls
from .attempt import Attempt
from .verdict import EMPTY, Verdict

_WRAPPER_TAGS: Final = ("div", "section")
_WRAPPER: Final = Verdict("wrapper", "it only wraps another element")


def finish(attempt: Attempt, base: Base) -> None:
    elements = [element for element in attempt.elements if element.parent is not None]
    attempt.page.base = base
    resolve_urls(elements, base)
    _flatten_wrappers(elements, attempt)
    for edit in attempt.page.hooks.finish:
        edit(attempt)
    options = attempt.page.options
    if not options.keep_classes:
        _strip_classes(elements, ["page", *options.classes_to_preserve])


def first_base(attempt: Attempt) -> LexborNode | None:
    bases = attempt.page.claims.document.tags("base")
    return next((base for base in bases if "href" in base.attrs), None)


def base_element(last: Attempt) -> LexborNode | None:
    """Readability asks for the base at the end, when it may have removed the element."""
    base = first_base(last)
    if base is None or last.page.pruned_root == "html":
        return None
    if not has_ancestor(base, "body") or not last.is_accepted:
        return base
    return base if any(element.tag == "base" for element in last.body.descendants()) else None


def _flatten_wrappers(elements: list[Element], attempt: Attempt) -> None:
    wrappers = [element for element in elements if element.tag in _WRAPPER_TAGS]
    breaks = _count_breaks(elements) if not all(map(text_length, wrappers)) else {}
    for wrapper in wrappers:
        if wrapper.parent is None or (wrapper.attrs.get("id") or "").startswith("readability"):
            continue
        if not text_length(wrapper) and len(wrapper.elements()) == breaks.get(wrapper, 0):
            attempt.discard(wrapper, EMPTY)
        elif (only := wrapper.only_child()) is not None and only.tag in _WRAPPER_TAGS:
            if attempt.is_spared(wrapper, _WRAPPER):
                continue
            only.attrs.update(wrapper.attrs)
            wrapper.replace_by(only)


def _count_breaks(elements: list[Element]) -> dict[Element, int]:
    """How many breaks and rules each element holds."""
    counts: dict[Element, int] = {}
    for element in reversed(elements):
        count = counts.get(element, 0) + (element.tag in ("br", "hr"))
        if count and element.parent is not None:
            counts[element.parent] = counts.get(element.parent, 0) + count
    return counts


def _strip_classes(elements: list[Element], preserved: list[str]) -> None:
    for element in elements:
        attrs = element.attrs
        if "class" not in attrs:
            continue
        classes = attrs["class"] or ""
        may_keep = any(name in classes for name in preserved)
        if may_keep and (kept := [name for name in split(classes) if name in preserved]):
            attrs["class"] = " ".join(kept)
        else:
            del attrs["class"]
