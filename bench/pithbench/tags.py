"""Choosing pages by their tags or ids. Letter case does not matter, in names or values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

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


def language(tags: Mapping[str, str]) -> str | None:
    """The tag that extractors are told."""
    return tag_value(tags, "language") or tag_value(tags, "lang")


def matches(tags: Mapping[str, str], where: Mapping[str, list[str]]) -> bool:
    """Every tag named must have one of its values."""
    return all(
        (found := tag_value(tags, tag)) is not None
        and found.casefold() in (value.casefold() for value in values)
        for tag, values in where.items()
    )


@dataclass(frozen=True)
class Choice:
    """The pages that meet `--where`. `id=` names a page, or else every id that starts so."""

    tags: dict[str, list[str]]
    ids: frozenset[str]
    starts: tuple[str, ...]
    #: The ids of a sample of those pages, if only it is wanted.
    sample: frozenset[str] | None = None

    @property
    def by_id(self) -> bool:
        return bool(self.ids or self.starts)

    def holds(self, page_id: str, tags: Mapping[str, str]) -> bool:
        if self.sample is not None:
            return page_id in self.sample
        if self.by_id:
            names = (page_id.casefold(), (tag_value(tags, "id") or page_id).casefold())
            if self.ids.isdisjoint(names) and not names[0].startswith(self.starts):
                return False
        return matches(tags, self.tags)


def choose(where: Mapping[str, list[str]], ids: Iterable[str]) -> Choice:
    """`ids` are those of all pages. They are read only if `where` has a condition on them."""
    others = {tag: values for tag, values in where.items() if tag.casefold() != "id"}
    wanted = {value.casefold() for tag in where.keys() - others.keys() for value in where[tag]}
    if "" in wanted:
        raise InputError("--where id= has no value; give a page's id, or its start")
    whole = wanted.intersection(map(str.casefold, ids)) if wanted else set()
    return Choice(others, frozenset(wanted), tuple(sorted(wanted - whole)))


def describe(tag_sets: Iterable[Mapping[str, str]], most: int = 8) -> str:
    """The tags on offer, for an error message."""
    seen: dict[str, set[str]] = {}
    for tags in tag_sets:
        for tag, value in tags.items():
            if len(values := seen.setdefault(tag, set())) < most:
                values.add(value)
    listed = ", ".join(f"{tag}={'|'.join(sorted(seen[tag]))}" for tag in sorted(seen)[:most])
    return f"use one of {listed}" if listed else "its pages have no tags"
