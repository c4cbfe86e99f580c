"""Choosing pages by their tags. Letter case does not matter, in names or values."""

from collections.abc import Iterable, Mapping

from pithbench.errors import InputError

Where = Mapping[str, str | Iterable[str]]

_SYNONYMS = {"page_type": "type", "page-type": "type", "lang": "language"}


def parse_where(conditions: Iterable[str]) -> dict[str, list[str]]:
    """Read `TAG=VALUE` conditions."""
    where: dict[str, list[str]] = {}
    for condition in conditions:
        tag, equals, value = condition.partition("=")
        if not equals or not tag.strip():
            raise InputError(f"--where {condition} has no value; write it as TAG=VALUE")
        where.setdefault(tag.strip(), []).append(value.strip())
    return where


def normal_where(where: Where | None) -> dict[str, list[str]]:
    return {
        tag: sorted({values} if isinstance(values, str) else set(values))
        for tag, values in sorted((where or {}).items())
    }


def conditions(where: Mapping[str, list[str]]) -> list[str]:
    return [f"{tag}={value}" for tag, values in where.items() for value in values]


def tag_value(tags: Mapping[str, str], name: str) -> str | None:
    folded = {tag.casefold(): value for tag, value in tags.items()}
    name = name.casefold()
    return folded.get(name, folded.get(_SYNONYMS.get(name, name)))


def matches(tags: Mapping[str, str], where: Mapping[str, list[str]]) -> bool:
    """Every tag named must have one of its values."""
    return all(
        (found := tag_value(tags, tag)) is not None
        and found.casefold() in (value.casefold() for value in values)
        for tag, values in where.items()
    )


def describe(tag_sets: Iterable[Mapping[str, str]], most: int = 8) -> str:
    """The tags on offer, for an error message."""
    seen: dict[str, set[str]] = {}
    for tags in tag_sets:
        for tag, value in tags.items():
            if len(values := seen.setdefault(tag, set())) < most:
                values.add(value)
    listed = ", ".join(f"{tag}={'|'.join(sorted(seen[tag]))}" for tag in sorted(seen)[:most])
    return f"use one of {listed}" if listed else "its pages have no tags"
