"""Building an environment in the cache: once, and whole or not at all."""

import os
import shutil
import sys
import weakref
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from packaging.specifiers import SpecifierSet

from pithbench_adapters.catalog import Adapter
from pithbench_adapters.child.digest import digest_text
from pithbench_adapters.installers import node, python
from pithbench_adapters.installers.tools import Pins
from pithbench_adapters.sources import CodeSource
from pithbench_corpora.cache import cache_dir
from pithbench_corpora.staging import remove_abandoned, staged

#: Raise this when the way of building changes, so that older environments are not used.
FORMAT_VERSION = 1
_OWN_MODULES = ("pithbench_readability", "pithbench_pith")


@dataclass(frozen=True)
class Recipe:
    adapter: Adapter
    #: `None` for code that is not installed from anywhere: pithbench's own, or a user's function.
    source: CodeSource | None
    pins: Pins = field(default_factory=Pins)

    @property
    def pythons(self) -> str:
        return f"=={self.pins.python}.*" if self.pins.python else self.adapter.pythons

    @property
    def companions(self) -> list[str]:
        """A checkout or a commit gets only those that every release gets."""
        release = self.source and self.source.release
        return [
            requirement
            for versions, requirements in self.adapter.companions.items()
            if not versions or (release and release in SpecifierSet(versions, True))
            for requirement in requirements
        ]

    @property
    def folder(self) -> Path:
        code = self.source.key if self.source else _own_folders()
        name = f"{self.series}-{code}" if self.series else self._name(code)
        return cache_dir() / "environments" / name

    @property
    def series(self) -> str | None:
        """The common start of the names of all environments built from one local path."""
        return self._name(self.source.path) if self.source and self.source.path else None

    def _name(self, code: object) -> str:
        runtime: object = None
        if self.adapter.runtime == "python":
            is_current = python.is_current(self.pythons)
            runtime = (sys.base_prefix, sys.version) if is_current else self.pythons
        key: tuple[object, ...] = (FORMAT_VERSION, self.adapter.package, code, self.companions)
        key += (runtime,)
        if self.pins.packages:
            key += (sorted(self.pins.packages.items()), self.pins.exact)
        label = (self.source and self.source.release) or "source"
        return f"{self.adapter.name}-{label}-{digest_text(repr(key))}"


class InUse:
    """While this object lives, no process removes the environment in `folder`."""

    def __init__(self, folder: Path) -> None:
        import fcntl

        self._folder = folder
        with suppress(OSError):  # A machine of a cluster may lack the folder.
            descriptor = os.open(folder, os.O_RDONLY)
            weakref.finalize(self, os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_SH)

    def __reduce__(self) -> tuple[object, ...]:
        return InUse, (self._folder,)


def build_once(
    recipe: Recipe, announce: Callable[[], None], check: Callable[[Path], object]
) -> InUse | None:
    """The folder gets its name only when it is whole and has passed `check`."""
    from filelock import FileLock

    folder, series = recipe.folder, recipe.series
    if folder.is_dir() and not series:
        return None
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{series or folder.name}.lock")):
        if not folder.is_dir():
            announce()
            remove_abandoned(folder)
            with staged(folder) as draft:
                draft.mkdir()
                _install(recipe, draft)
                check(draft)
        if not series:
            return None
        for superseded in {*folder.parent.glob(f"{series}-*")} - {folder}:
            _remove_unless_in_use(superseded)
        return InUse(folder)


def _remove_unless_in_use(folder: Path) -> None:
    import fcntl

    with suppress(OSError), ExitStack() as opened:
        opened.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # Renamed first, so that an interruption leaves no half of it to be taken for the whole.
        shutil.rmtree(folder.rename(folder.with_name(f"{folder.name}-removed")))


def _install(recipe: Recipe, draft: Path) -> None:
    package = recipe.adapter.package
    wanted = recipe.source and recipe.source.fetch(draft.with_name("source"))
    if wanted and recipe.adapter.runtime == "node":
        return node.install(draft, package, wanted, recipe.companions, recipe.pins)
    own = [python.requirement(package, wanted)] if wanted else []
    python.install(draft, python.find_python(recipe.pythons), own, recipe.companions, recipe.pins)
    if not wanted:
        for folder in _own_folders():
            (next(draft.glob("lib/*/site-packages")) / folder.name).symlink_to(folder)


def _own_folders() -> list[Path]:
    return [
        Path(spec.origin).parent for spec in map(find_spec, _OWN_MODULES) if spec and spec.origin
    ]
