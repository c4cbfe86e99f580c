"""The SPEC syntax, by which users name an extractor, its version and its options."""

import contextlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from pithbench_adapters.errors import AdapterError
from pithbench_adapters.variables import REFERENCE, expand, holds_secret, refuse_secrets

USAGE = {
    "python": "python:MODULE:FUNCTION",
    "command": "command:PROGRAM ARGS",
    "saved": "saved:FILE",
}
# A comma starts an option only before `name=`, so a value may hold commas.
_OPTION_START = re.compile(r",\s*(?=[A-Za-z_][\w-]*\s*=)")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)
_PLAIN = re.compile(r'(?![\s\["]|\{(?!env:\w+\}))[^=]*[^\s,=]')
_FUNCTION = re.compile(r"[^:,]+:[\w.]+")
_WORDS = {"true": True, "false": False, "none": None, "null": None}


@dataclass(frozen=True)
class Spec:
    """`text` is as typed. `name` has neither version nor options, and so pairs two versions.

    `kind` is `python`, `command` or `saved`, with what follows the colon as `target`; it is
    `None` for an extractor of the catalog.
    """

    text: str
    name: str
    version: str | None = None
    options: dict[str, Any] = field(default_factory=dict, hash=False)
    kind: str | None = None
    target: str = ""

    @property
    def head(self) -> str:
        return f"{self.name}@{self.version}" if self.version else self.name

    @property
    def canonical(self) -> str:
        """One spelling for all SPECs that mean the same. It parses back to this one."""
        options = (f"{name}={_written(value)}" for name, value in sorted(self.options.items()))
        return ",".join([self.head, *options])

    @property
    def unversioned(self) -> str:
        return replace(self, version=None).canonical

    def with_options(self, options: dict[str, Any]) -> "Spec":
        return parse_spec(replace(self, options=self.options | options).canonical)


def parse_spec(text: str) -> Spec:
    """Check the syntax alone: whether the extractor exists is for `prepare` to say."""
    refuse_secrets(text)
    prefix, colon, target = text.strip().partition(":")
    if colon and prefix.lower() in USAGE:
        return _own_spec(text, prefix.lower(), target.strip())
    head, options = _split_options(text)
    name, at, version = (part.strip() for part in head.partition("@"))
    if not re.fullmatch(r"[^=,]+", name) or (at and not version) or re.match(r"[\d.]+,", version):
        raise AdapterError(f"cannot read extractor {text!r}: write NAME[@VERSION][,option=value]")
    return Spec(text, name.lower().replace("_", "-"), version or None, options)


def expand_options(options: dict[str, Any], text: str) -> dict[str, Any]:
    """With the value of each variable that the SPEC `text` names, typed as if it stood there."""

    filled: dict[str, Any] = map_strings(expand, options)
    for name, value in options.items():
        whole = isinstance(value, str) and REFERENCE.fullmatch(value)
        if whole and not holds_secret(whole[1], text):
            with contextlib.suppress(AdapterError):
                filled[name] = _typed(filled[name])
    return filled


def map_strings(change: Callable[[str], str], value: Any) -> Any:
    """A JSON value with `change` applied to each string in it, other than its keys."""
    if isinstance(value, dict):
        return {key: map_strings(change, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(change, item) for item in value]
    return change(value) if isinstance(value, str) else value


def _own_spec(text: str, kind: str, target: str) -> Spec:
    options: dict[str, Any] = {}
    if kind == "python":
        target, options = _split_options(target)
    if not target or (kind == "python" and not _FUNCTION.fullmatch(REFERENCE.sub("_", target))):
        raise AdapterError(f"cannot read extractor {text!r}: write {USAGE[kind]}")
    return Spec(text, f"{kind}:{target}", None, options, kind, target)


def _split_options(text: str) -> tuple[str, dict[str, Any]]:
    head, *pairs = _OPTION_START.split(text.strip().rstrip(","))
    options = {}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        name = name.replace("-", "_")
        if name in options or not value:
            raise AdapterError(f"option {name!r} in {text!r} needs exactly one value")
        options[name] = _typed(value)
    return head.strip(), options


def _typed(value: str) -> Any:
    if value.lower() in _WORDS:
        return _WORDS[value.lower()]
    if _NUMBER.fullmatch(value):
        return int(value) if value.lstrip("+-").isdigit() else float(value)
    if value[0] not in '["{' or REFERENCE.match(value):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        raise AdapterError(f'cannot read option value {value}: write JSON, as in ["a"]') from None


def _written(value: Any) -> str:
    if isinstance(value, str) and _PLAIN.fullmatch(value) and _typed(value) == value:
        return value
    written = json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return _OPTION_START.sub(lambda comma: r"\u002c" + comma[0][1:], written)
