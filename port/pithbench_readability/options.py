"""The options of `parse` and of `is_probably_readerable`, and their checks."""

import difflib
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from selectolax.lexbor import LexborNode

from .errors import OptionError

_VIDEO_HOSTS = re.compile(
    r"//(www\.)?((dailymotion|youtube|youtube-nocookie|player\.vimeo|v\.qq)\.com"
    r"|(archive|upload\.wikimedia)\.org|player\.twitch\.tv)",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Options:
    """docs/port.md describes each option."""

    debug: bool = False
    max_elems_to_parse: int = 0
    nb_top_candidates: int = 5
    char_threshold: int = 500
    classes_to_preserve: tuple[str, ...] = ()
    keep_classes: bool = False
    disable_json_ld: bool = False
    serializer: Callable[[LexborNode], str] | None = None
    allowed_video_regex: re.Pattern[str] = _VIDEO_HOSTS
    link_density_modifier: float = 0.0
    siblings: bool = True
    sibling_min_length: int = 80
    sibling_max_link_density: float = 0.25
    sibling_short_sentences: bool = True
    repairs: tuple[str, ...] = ()


@dataclass(frozen=True)
class PredictorOptions:
    min_score: float = 20.0
    min_content_length: int = 140
    visibility_checker: Callable[[LexborNode], bool] | None = None
    repairs: tuple[str, ...] = ()


# "disableJSONLD" has two spellings in snake case.
_ALIASES = {"disable_jsonld": "disable_json_ld"}
# As in Readability, zero asks for the default.
_ZERO_IS_DEFAULT = ("nb_top_candidates", "char_threshold")

OPTION_NAMES = (*(field.name for field in fields(Options)), *_ALIASES)
PREDICTOR_OPTION_NAMES = tuple(field.name for field in fields(PredictorOptions))

_AnyOptions = TypeVar("_AnyOptions", Options, PredictorOptions)


def read_options(kind: type[_AnyOptions], given: Mapping[str, object]) -> _AnyOptions:
    """Check keyword arguments against the defaults of `kind`. None asks for the default."""
    defaults = {field.name: field.default for field in fields(kind)}
    values = {}
    for typed, value in given.items():
        name = _ALIASES.get(typed, typed)
        if name not in defaults:
            raise unknown_name("option", typed, defaults)
        if value is not None:
            values[name] = _checked(name, value, defaults[name])
            if name in _ZERO_IS_DEFAULT and not value:
                del values[name]
    return kind(**values)


def unknown_name(what: str, name: str, known: Collection[str]) -> OptionError:
    close = difflib.get_close_matches(name, known, n=1)
    remedy = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
    return OptionError(f"unknown {what} {name!r}; {remedy}")


def _checked(name: str, value: Any, default: object) -> Any:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    match default:
        case bool():
            expected, valid = "true or false", isinstance(value, bool)
        case int():
            expected, valid = "a whole number from 0 up", is_number and value >= 0 == value % 1
            value = int(value) if valid else value
        case float():
            expected, valid = "a number", is_number and not math.isnan(value)
        case tuple():
            value = value.split("+") if isinstance(value, str) else value
            value = tuple(value) if isinstance(value, Iterable) else value
            valid = isinstance(value, tuple) and all(isinstance(item, str) for item in value)
            expected = 'a list of names, or names joined by "+"'
        case re.Pattern():
            value = _compile(name, value) if isinstance(value, str) else value
            valid = isinstance(value, re.Pattern) and isinstance(value.pattern, str)
            expected = "a regular expression"
        case _:
            expected, valid = "a function", callable(value)
    if not valid:
        raise OptionError(f"{name} must be {expected}, not {value!r}")
    return value


def _compile(name: str, pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except re.error as error:
        raise OptionError(f"{name} must be a regular expression: {error}") from None
