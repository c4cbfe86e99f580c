"""Building an environment in the cache: once, and whole or not at all."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from packaging.specifiers import SpecifierSet

from pithbench_adapters.catalog import Adapter
from pithbench_adapters.child.digest import digest_text
from pithbench_adapters.installers import node, python
from pithbench_adapters.installers.tools import Pins
from pithbench_adapters.sources import Source
from pithbench_corpora.cache import cache_dir
from pithbench_corpora.staging import remove_abandoned, staged

#: Raise this when the way of building changes, so that older environments are not used.
FORMAT_VERSION = 1
_OWN_MODULES = ("pithbench_readability", "pithbench_pith")


@dataclass(frozen=True)
class Recipe:
    adapter: Adapter
    #: `None` for code that is not installed from anywhere: pithbench's own, or a user's function.
    source: Source | None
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
        runtime: object = None
        if self.adapter.runtime == "python":
            is_current = python.is_current(self.pythons)
            runtime = (sys.base_prefix, sys.version) if is_current else self.pythons
        code = self.source.key if self.source else _own_folders()
        key: tuple[object, ...] = (FORMAT_VERSION, self.adapter.package, code, self.companions)
        key += (runtime,)
        if self.pins.packages:
            key += (sorted(self.pins.packages.items()), self.pins.exact)
        label = (self.source and self.source.release) or "source"
        return (
            cache_dir() / "environments" / f"{self.adapter.name}-{label}-{digest_text(repr(key))}"
        )


def build_once(
    recipe: Recipe, announce: Callable[[], None], check: Callable[[Path], object]
) -> None:
    """The folder gets its name only when it is whole and has passed `check`."""
    from filelock import FileLock

    folder = recipe.folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if folder.is_dir():
            return
        announce()
        remove_abandoned(folder)
        with staged(folder) as draft:
            draft.mkdir()
            _install(recipe, draft)
            check(draft)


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
