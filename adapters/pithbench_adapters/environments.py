"""Where an extractor runs: in this environment, or in one of its own in the cache."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from pithbench_adapters import installers
from pithbench_adapters.catalog import Adapter
from pithbench_adapters.child.digest import digest_files, digest_text
from pithbench_adapters.errors import AdapterError
from pithbench_adapters.sources import Source, find_source
from pithbench_corpora.cache import cache_dir

#: Raise this when the way of building changes, so that older environments are not used.
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Environment:
    executable: str
    runtime: str = "python"
    #: The folder in the cache, or `None` for the environment that pithbench runs in.
    folder: Path | None = None
    version: str = ""
    packages: dict[str, str] = field(default_factory=dict, hash=False)
    #: Of the extractor's installed files, where no release number identifies them.
    source_digest: str | None = None
    commit: str | None = None


def installed_version(adapter: Adapter) -> str | None:
    """The extractor's version in this environment, if it is there."""
    if adapter.runtime != "python":
        return None
    return next((found.version for found in metadata.distributions(name=adapter.package)), None)


def is_cached(adapter: Adapter) -> bool:
    """Whether the pinned version has its environment already."""
    return bool(adapter.pinned) and _folder(adapter, find_source(adapter.pinned or "")).is_dir()


def current_environment(uses: Iterable[str] | None = None) -> Environment:
    """The one that pithbench runs in. It records what `uses` needs, or else every package."""
    found = metadata.distributions() if uses is None else _with_requirements(uses)
    return Environment(sys.executable, packages=_versions(found))


def environment_for(
    adapter: Adapter, version: str | None, notify: Callable[[str], None], markdown: bool = False
) -> Environment:
    """An installed copy is used unless a version is named."""
    if version is None and (installed := installed_version(adapter)):
        uses = (markdown and adapter.uses_for_markdown) or adapter.uses or [adapter.package]
        return replace(current_environment(uses), version=installed)
    wanted = version or adapter.pinned
    if not wanted:
        raise AdapterError(f"{adapter.name} needs the package {adapter.package}: install it")
    node = installers.find_program("node", adapter.name) if adapter.runtime == "node" else None
    source = find_source(wanted)
    folder = _folder(adapter, source)
    if not folder.is_dir():
        try:
            _build_once(adapter, source, folder, lambda: notify(_notice(adapter, wanted)))
        except AdapterError as error:
            raise AdapterError(f"cannot install {adapter.name}@{wanted}: {error}") from None
    if node:
        return _node_environment(adapter, source, folder, node)
    return _python_environment(adapter, source, folder)


def _notice(adapter: Adapter, version: str) -> str:
    return f"Installing {adapter.name}@{version} into the cache"


def _companions(adapter: Adapter, source: Source) -> list[str]:
    """Code that is no release counts as new."""
    return [
        requirement
        for versions, requirements in adapter.companions.items()
        if not versions or (source.release and source.release in SpecifierSet(versions, True))
        for requirement in requirements
    ]


def _folder(adapter: Adapter, source: Source) -> Path:
    python = (sys.base_prefix, sys.version) if adapter.runtime == "python" else None
    recipe = (FORMAT_VERSION, adapter.package, source.key, _companions(adapter, source), python)
    name = f"{adapter.name}-{source.release or 'source'}-{digest_text(repr(recipe))}"
    return cache_dir() / "environments" / name


def _build_once(
    adapter: Adapter, source: Source, folder: Path, announce: Callable[[], None]
) -> None:
    """The folder gets its name only when it is whole, so a half-built one is never used."""
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if folder.is_dir():
            return
        announce()
        prefix = f"{folder.name}.partial-"
        for abandoned in folder.parent.glob(f"{prefix}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=prefix, dir=folder.parent) as scratch:
            draft = Path(scratch, "environment")
            draft.mkdir()
            wanted = source.fetch(Path(scratch, "source"))
            install = installers.npm if adapter.runtime == "node" else installers.uv
            install(draft, adapter.package, wanted, _companions(adapter, source))
            draft.rename(folder)


def _python_environment(adapter: Adapter, source: Source, folder: Path) -> Environment:
    path = [str(site) for site in folder.glob("lib/*/site-packages")]
    own = next(iter(metadata.distributions(name=adapter.package, path=path)), None)
    python = folder / "bin" / "python"
    if own is None or not python.exists():
        raise _damaged(adapter, folder)
    digest = None
    if not source.release:
        # Scripts and installation records name the folder that they were built in.
        code = (f for f in own.files or () if not f.parts[0].endswith(("..", ".dist-info")))
        digest = digest_files(Path(file.locate()) for file in code)
    packages = _versions(metadata.distributions(path=path))
    return Environment(str(python), "python", folder, own.version, packages, digest, source.commit)


def _node_environment(adapter: Adapter, source: Source, folder: Path, node: str) -> Environment:
    own = folder / "node_modules" / adapter.package
    if not (own / "package.json").is_file():
        raise _damaged(adapter, folder)
    packages = installers.npm_packages(folder)
    digest = None if source.release else digest_files([own])
    return Environment(
        node, "node", folder, packages[adapter.package], packages, digest, source.commit
    )


def _damaged(adapter: Adapter, folder: Path) -> AdapterError:
    return AdapterError(f"the environment of {adapter.name} is damaged: delete {folder}")


def _with_requirements(names: Iterable[str]) -> list[metadata.Distribution]:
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


def _versions(distributions: Iterable[metadata.Distribution]) -> dict[str, str]:
    versions: dict[str, str] = {}
    for fields in (distribution.metadata for distribution in distributions):
        if "Name" in fields:
            versions.setdefault(canonicalize_name(fields["Name"]), fields["Version"])
    return dict(sorted(versions.items()))
