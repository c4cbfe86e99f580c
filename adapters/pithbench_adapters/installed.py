"""Which Python packages an environment holds."""

from collections.abc import Container, Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def with_requirements(names: Iterable[str]) -> list[metadata.Distribution]:
    """These packages and all that they need: what an environment of their own would hold."""
    found = []
    seen = set()
    pending = [(name, "") for name in names]
    while pending:
        name, extra = wanted = pending.pop()
        distribution = next(iter(metadata.distributions(name=name)), None)
        if distribution is None or wanted in seen:
            continue
        seen.add(wanted)
        found.append(distribution)
        for needed in map(Requirement, distribution.requires or ()):
            if not needed.marker or needed.marker.evaluate({"extra": extra}):
                pending += [(needed.name, each) for each in ("", *needed.extras)]
    return found


def versions(distributions: Iterable[metadata.Distribution]) -> dict[str, str]:
    versions: dict[str, str] = {}
    for fields in (distribution.metadata for distribution in distributions):
        if "Name" in fields:
            versions.setdefault(canonicalize_name(fields["Name"]), fields["Version"])
    return dict(sorted(versions.items()))


def local_records(names: Container[str]) -> list[Path]:
    """A package from a folder or an address can change under one version. Its RECORD shows it."""
    local = (each for each in metadata.distributions() if each.read_text("direct_url.json"))
    files = (f for each in local if canonicalize_name(each.name) in names for f in each.files or ())
    return [Path(str(file.locate())) for file in files if file.name == "RECORD"]


def not_from_an_index() -> set[str]:
    """Packages of folders and addresses. Whatever has their name on an index is another package."""
    return set(versions(d for d in metadata.distributions() if d.read_text("direct_url.json")))
