"""Where an extractor runs: in this environment, or in one of its own in the cache."""

import platform
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import metadata
from pathlib import Path

from packaging.specifiers import SpecifierSet

from pithbench_adapters.building import InUse, Recipe, build_once
from pithbench_adapters.catalog import OWN_PACKAGE, Adapter
from pithbench_adapters.child.digest import digest_files
from pithbench_adapters.errors import AdapterError
from pithbench_adapters.installed import local_records, versions, with_requirements
from pithbench_adapters.installers import node
from pithbench_adapters.installers.tools import Pins, find_program
from pithbench_adapters.sources import find_source

Notify = Callable[[str], None]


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
    #: Files that change when one of its packages does without a new version.
    records: tuple[Path, ...] = ()
    in_use: InUse | None = field(default=None, compare=False, repr=False)

    @property
    def python(self) -> str:
        """The release of Python that it runs on."""
        if self.folder is None or self.runtime != "python":
            return platform.python_version()
        settings = (self.folder / "pyvenv.cfg").read_text()
        return "".join(re.findall(r"^version_info = (\S+)", settings, re.MULTILINE))


def installed_version(adapter: Adapter) -> str | None:
    """The extractor's version in this environment, if it is there."""
    if adapter.runtime != "python":
        return None
    return next((found.version for found in metadata.distributions(name=adapter.package)), None)


def is_cached(adapter: Adapter, version: str | None = None) -> bool:
    """Whether that version, or else the pinned one, has its environment already."""
    wanted = version or adapter.pinned
    return bool(wanted and Recipe(adapter, find_source(wanted)).folder.is_dir())


def current_environment(uses: Iterable[str] | None = None) -> Environment:
    """The one that pithbench runs in. It records what `uses` needs, or else every package."""
    found = metadata.distributions() if uses is None else with_requirements(uses)
    packages = versions(found)
    records = local_records({name for name in packages if not name.startswith(OWN_PACKAGE)})
    return Environment(sys.executable, packages=packages, records=tuple(records))


def environment_for(
    adapter: Adapter,
    version: str | None,
    notify: Notify,
    markdown: bool = False,
    pins: Pins | None = None,
) -> Environment:
    """An installed copy is used unless a version is named, or there are `pins`."""
    if version is None and pins is None and (installed := installed_version(adapter)):
        uses = (markdown and adapter.uses_for_markdown) or adapter.uses or [adapter.package]
        return replace(current_environment(uses), version=installed)
    wanted = version or adapter.pinned
    if adapter.runtime == "node":
        find_program("node", adapter.name)
    if not wanted and pins is None:
        raise AdapterError(f"{adapter.name} needs the package {adapter.package}: install it")
    source = find_source(wanted) if wanted else None
    if source and source.release and adapter.package == OWN_PACKAGE:
        # No index holds pithbench, so whatever has that name there is someone else's.
        raise AdapterError(f"{adapter.name} comes with pithbench: after the @, name a checkout")
    recipe = Recipe(adapter, source, pins or Pins())
    what = f"{adapter.name}@{wanted}" if wanted else f"the packages of {adapter.name}"
    announce = partial(notify, f"Installing {what} into the cache")
    try:
        in_use = build_once(recipe, announce, partial(_read, recipe))
    except AdapterError as error:
        raise AdapterError(f"cannot install {what}: {error}") from None
    try:
        return replace(_read(recipe, recipe.folder), in_use=in_use)
    except AdapterError as error:
        raise AdapterError(f"{adapter.name}: {error}; delete {recipe.folder}") from None


def _read(recipe: Recipe, folder: Path) -> Environment:
    read = _node_environment if recipe.adapter.runtime == "node" else _python_environment
    found = read(recipe, folder)
    if found is None:
        raise AdapterError("its environment is damaged")
    source = recipe.source
    # For npm, 1.2 asks for any 1.2.x.
    any_patch = source and found.runtime == "node" and found.version.startswith(f"{source.key}.")
    if source and source.release and not any_patch:
        asked = SpecifierSet(f"=={source.release}", prereleases=True)
        if found.version not in asked:
            raise AdapterError(
                f"version {found.version} was installed in place of {source.release}: "
                "look for an override in the settings of uv or npm, such as UV_OVERRIDE"
            )
    return replace(found, commit=source.commit) if source else found


def _python_environment(recipe: Recipe, folder: Path) -> Environment | None:
    path = [str(site) for site in folder.glob("lib/*/site-packages")]
    python = folder / "bin" / "python"
    if not python.exists():
        return None
    packages = versions(metadata.distributions(path=path))
    if recipe.source is None:
        return Environment(str(python), "python", folder, packages=packages)
    own = next(iter(metadata.distributions(name=recipe.adapter.package, path=path)), None)
    if own is None:
        return None
    digest = None
    if not recipe.source.release:
        # Scripts and installation records name the folder that they were built in.
        code = (f for f in own.files or () if not f.parts[0].endswith(("..", ".dist-info")))
        digest = digest_files(Path(file.locate()) for file in code)
    return Environment(str(python), "python", folder, own.version, packages, digest)


def _node_environment(recipe: Recipe, folder: Path) -> Environment | None:
    adapter = recipe.adapter
    own = folder / "node_modules" / adapter.package
    if not (own / "package.json").is_file():
        return None
    packages = node.packages(folder)
    digest = None if recipe.source and recipe.source.release else digest_files([own])
    program = find_program("node", adapter.name)
    return Environment(program, "node", folder, packages[adapter.package], packages, digest)
