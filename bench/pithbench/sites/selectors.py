"""The selectors that a rule may use, and what each costs: the plainer and stabler, the less."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

LANDMARKS = frozenset(["main", "article", "nav", "aside", "header", "footer", "h1", "figure"])
# Attributes that say what an element is, and those by which old pages tell their boxes apart.
_MEANING = ("role", "itemprop", "data-testid", "data-component", "data-role")
_LAYOUT = ("width", "align", "valign", "bgcolor", "size", "color", "colspan", "style")
_MAX_CLASSES = 8

LANDMARK_COST = 0.7  # main, [role=main]
NAME_COST = 1.0  # div.story, div#content
ODD_NAME_COST = 1.5  # div.col-8, td[width='600']
TAG_COST = 2.0  # p, ul
UNSTABLE_COST = 3.0  # div, div.css-1x2y3z
STEP_COST = 0.3  # Added for each parent that a selector names.
CUT_COST = 2.0  # Added for a selector that takes parts of lines.

# What needs no escapes in CSS.
_IDENTIFIER = re.compile(r"(?![\d-])(?:[a-zA-Z0-9_-]|(?=\w)[\u00c0-\u1fff\u3001-\ud7ff])+")
_PLAIN_VALUE = re.compile(r"[\w %#:;,.()/+-]{1,60}")
_PLAIN_TAG = re.compile("[a-z][a-z0-9-]*")
# A number or a hash, as in post-1234, css-1x2y3z, sc-bdVaJa and Story_body__3xK9a.
_GENERATED = re.compile(
    r"\d{3}|\d[a-zA-Z]+\d|\d[a-zA-Z]{3}|^(?:css|sc|jsx|svelte)-"
    r"|[A-Z][a-z]?[A-Z][a-z]?[A-Z][a-z]|__\w{0,60}\d|[a-z]__?(?=[\w-]{4,6}$)\w*[A-Z]\w*[A-Z]"
)
_STEM = re.compile(r"(?!css-|sc-|jsx-|svelte-)[a-zA-Z][a-zA-Z_-]{2,}?(?:__|[_-](?=[a-zA-Z]*\d))")


def names_of(attributes: Mapping[str, str | None]) -> tuple[str, ...]:
    """What may follow an element's tag in a selector of it, such as `.story` or `[role=main]`."""
    return _names(tuple(attributes.items())) if attributes else ()


@lru_cache(maxsize=4096)
def _names(attributes: tuple[tuple[str, str | None], ...]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(name for key, value in attributes if value for name in _of(key, value))
    )


def _of(key: str, value: str) -> Iterator[str]:
    if key in ("id", "class"):
        words = [value] if key == "id" else value.split()[:_MAX_CLASSES]
        for word in words:
            if _IDENTIFIER.fullmatch(word):
                yield ("#" if key == "id" else ".") + word
            if _GENERATED.search(word) and (stem := _STEM.match(word)):
                yield f"[{key}{'^' if key == 'id' else '*'}={stem[0]}]"
    elif key in _MEANING + _LAYOUT and _PLAIN_VALUE.fullmatch(value):
        yield f"[{key}={value}]" if _IDENTIFIER.fullmatch(value) else f"[{key}='{value}']"


def is_plain_tag(tag: str) -> bool:
    return bool(_PLAIN_TAG.fullmatch(tag))


@lru_cache(maxsize=4096)
def cost(tag: str, name: str = "") -> float:
    if tag == "body":  # It takes in whatever a site adds to its template.
        return max(TAG_COST, cost("", name)) + (0 if name else STEP_COST)
    if not name:
        bare = UNSTABLE_COST if tag in ("div", "span") else TAG_COST
        return LANDMARK_COST if tag in LANDMARKS else bare
    if name.startswith("["):
        return LANDMARK_COST if name[1:].partition("=")[0] in _MEANING else ODD_NAME_COST
    if _GENERATED.search(name[1:]):
        return UNSTABLE_COST
    return ODD_NAME_COST if any(map(str.isdigit, name)) else NAME_COST
