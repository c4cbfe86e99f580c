"""Refuse options that an extractor would silently ignore or misread."""

import inspect
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any

from .driver import SetupError


def keyword_defaults(function: Callable[..., Any], *reserved: str) -> dict[str, Any]:
    """The named parameters after the first. `**kwargs` is left out, as it accepts any typo."""
    _, *parameters = inspect.signature(function).parameters.values()
    return {
        parameter.name: parameter.default
        for parameter in parameters
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        and parameter.name not in reserved
    }


def check_options(options: Mapping[str, Any], defaults: Mapping[str, Any]) -> None:
    """Each must be known, and of its default's type: as a flag, the string `no` would be true."""
    for name, value in options.items():
        if name not in defaults:
            raise SetupError(f"unknown option {name!r} for this version: {advice(name, defaults)}")
        default = defaults[name]
        if isinstance(default, bool):
            if value not in (True, False):
                raise SetupError(f"option {name} takes true or false, not {value!r}")
        elif isinstance(default, int | float) and isinstance(value, str | list | dict):
            raise SetupError(f"option {name} takes a number, not {value!r}")


def advice(wrong: str, known: Mapping[str, Any]) -> str:
    if close := get_close_matches(wrong, known, n=1, cutoff=0.75):
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(sorted(known))}" if known else "it takes none"
